// The next memory ids in order, for walking the whole store.
// $after: string
// $limit: int
// $sees: [string]?
MATCH (m:Memory)
WHERE m.id > $after AND coalesce(m.title, m.content) IS NOT NULL
  AND ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
RETURN m.id AS id
ORDER BY id
LIMIT $limit
