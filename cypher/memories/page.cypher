// The next memory ids in order, for walking the whole store.
// $after: string
// $limit: count
MATCH (m:Memory)
WHERE m.id > $after AND coalesce(m.title, m.content) IS NOT NULL
  AND {{visible m}}
RETURN m.id AS id
ORDER BY id
LIMIT $limit
