// How many memories of some types a link has closed.
// __TYPES__: link_types?
MATCH (m:Memory)-[r __TYPES__]-(other:Memory)
WHERE {{listed m}} AND {{visible m}} AND {{visible other}} AND {{closes_m r}}
RETURN count(DISTINCT m.id) AS total
