// The next events in order, for copying them all.
// $after: string
MATCH (e:MemoryEvent)
WHERE e.id > $after
RETURN e
ORDER BY e.id
LIMIT 2000
