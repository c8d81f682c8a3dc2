// The next events in order, for copying them all.
// Unguarded: only compaction runs it.
// $after: string
MATCH (e:MemoryEvent)
WHERE e.id > $after
RETURN e
ORDER BY e.id
LIMIT 2000
