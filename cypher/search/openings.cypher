// The titles of memories, and how their texts begin.
// $ids: [string]
// $length: int
// $sees: [string]?
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
WHERE ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
RETURN m.id AS id, m.title AS title, left(m.content, $length) AS opening
