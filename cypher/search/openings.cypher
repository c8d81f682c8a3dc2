// The titles of memories, and how their texts begin.
// $ids: [string]
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
[[ WHERE {{visible m}} ]]
RETURN m.id AS id, m.title AS title, {{opening m}} AS opening
