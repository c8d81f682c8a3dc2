// The ends and the type of every link that holds now.
// $types: [string]?
// __TYPES__: link_types?
MATCH (m:Memory)-[r __TYPES__]->(other:Memory)
WHERE {{link_is_current r}} [[ AND type(r) IN $types ]] AND {{visible m}} AND {{visible other}}
RETURN r.from_id AS source, type(r) AS type, r.to_id AS target
