// Every link that starts at these memories, ended ones too.
// $ids: [string]
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
OPTIONAL MATCH (m)-[r]->(:Memory)
WITH r
WHERE r.from_id IS NOT NULL
RETURN r, type(r) AS type
