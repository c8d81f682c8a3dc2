// Every link that starts at these memories, ended ones too.
// $ids: [string]
// __TYPES__: link_types?
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
[[ WHERE {{visible m}} ]]
OPTIONAL MATCH (m)-[r __TYPES__]->(other:Memory)
[[ WHERE {{visible other}} ]]
WITH r
WHERE r.from_id IS NOT NULL
RETURN r, type(r) AS type
