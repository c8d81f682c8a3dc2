// What has changed since an event, as far as the caller may see it, oldest first.
// $after: string
// $limit: count
MATCH (e:MemoryEvent)
WHERE e.id > $after AND e.subject IS NOT NULL
  AND {{visible e}}
  AND {{other_end_visible e}}
RETURN e
ORDER BY e.id
LIMIT $limit
