// Forget the deleted records that are too old to be brought back.
// $before: time
MATCH (r:MemoryRemoval)
WHERE r.at < $before
DELETE r
