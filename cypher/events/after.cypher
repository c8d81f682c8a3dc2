// What has changed since an event, as far as the caller may see it, oldest first.
// $after: string
// $limit: int
// $sees: [string]?
MATCH (e:MemoryEvent)
WHERE e.id > $after AND e.subject IS NOT NULL
  AND ($sees IS NULL OR e.audience IN $sees OR e.circle IN $sees)
  AND ($sees IS NULL OR e.other_audience IN $sees OR e.other_circle IN $sees)
RETURN e
ORDER BY e.id
LIMIT $limit
