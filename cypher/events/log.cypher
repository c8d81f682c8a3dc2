// The latest changes and refusals, as far as the caller may see them.
// $tenant: string?
// $actor: string?
// $since: time?
// $limit: count
MATCH (e:MemoryEvent)
WHERE {{visible e}} AND {{other_end_visible e}}
  [[ AND e.tenant = $tenant ]]
  [[ AND e.actor = $actor ]]
  [[ AND e.at >= $since ]]
RETURN e
ORDER BY e.id DESC
LIMIT $limit
