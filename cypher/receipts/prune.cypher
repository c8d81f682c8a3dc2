// Forget requests that nobody can still be retrying.
// $before: time
MATCH (r:MemoryReceipt)
WHERE r.written_at < $before
DELETE r
