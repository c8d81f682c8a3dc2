// The next memory ids in order, for walking the whole store.
// $after: string
// $limit: int
MATCH (m:Memory)
WHERE m.id > $after
RETURN m.id AS id
ORDER BY id
LIMIT $limit
