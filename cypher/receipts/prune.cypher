// Forget requests that nobody can still be retrying.
// $before: time
MATCH (r:Receipt)
WHERE r.written_at < $before
DELETE r
