// Forget the writes that are too old to be undone.
// $before: time
MATCH (c:MemoryChange)
WHERE c.at < $before
DELETE c
