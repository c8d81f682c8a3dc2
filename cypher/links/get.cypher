// Links by id.
// $ids: [string]
// __TYPES__: link_types?
MATCH (m:Memory)-[r __TYPES__]->(other:Memory)
WHERE r.id IN $ids AND r.from_id IS NOT NULL AND {{visible m}} AND {{visible other}}
RETURN r, type(r) AS type
