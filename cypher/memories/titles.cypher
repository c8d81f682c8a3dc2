// The titles of memories, by id.
// $ids: [string]
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
WHERE {{adopted m}} AND {{visible m}}
RETURN m.id AS id, m.title AS title, m.version AS version
