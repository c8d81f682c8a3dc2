// The latest changes and refusals, as far as the caller may see them.
// $tenant: string?
// $actor: string?
// $since: time?
// $limit: int
// $sees: [string]?
MATCH (e:MemoryEvent)
WHERE ($tenant IS NULL OR e.tenant = $tenant) AND ($actor IS NULL OR e.actor = $actor)
  AND ($since IS NULL OR e.at >= $since)
  AND ($sees IS NULL OR e.audience IN $sees OR e.circle IN $sees)
  AND ($sees IS NULL OR e.other_audience IN $sees OR e.other_circle IN $sees)
RETURN e
ORDER BY e.id DESC
LIMIT $limit
