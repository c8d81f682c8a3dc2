// The memories that have a link of these types.
// $types: [string]
// __TYPES__: link_types?
MATCH (m:Memory)-[r __TYPES__]-(other:Memory)
WHERE {{visible m}} AND {{visible other}} AND type(r) IN $types AND {{link_holds r}}
RETURN DISTINCT m.id AS id
