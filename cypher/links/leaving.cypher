// Every link that starts at these memories, ended ones too.
// $ids: [string]
// $sees: [string]?
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
WHERE ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
OPTIONAL MATCH (m)-[r]->(other:Memory)
WHERE ($sees IS NULL OR other.audience IN $sees OR other.circle IN $sees)
WITH r
WHERE r.from_id IS NOT NULL
RETURN r, type(r) AS type
