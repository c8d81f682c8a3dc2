// The titles of memories, and how their texts begin.
// $ids: [string]
// $length: int
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
[[ WHERE {{visible m}} ]]
RETURN m.id AS id, m.title AS title, left(m.content, $length) AS opening
