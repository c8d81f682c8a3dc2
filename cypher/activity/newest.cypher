// The newest memories of some types, each with the number of links that close it.
// $limit: count
// __TYPES__: link_types?
MATCH (newest:Memory)
WHERE {{listed newest}} AND {{visible newest}}
WITH newest.id AS id, newest.created_at AS created_at
ORDER BY created_at DESC, id
LIMIT $limit
MATCH (m:Memory {id: id})
[[ WHERE {{visible m}} ]]
OPTIONAL MATCH (m)-[r __TYPES__]-(other:Memory)
WITH id, created_at, count(CASE WHEN {{visible other}} AND {{closes_m r}} THEN 1 END) AS closing
RETURN id, created_at, closing
ORDER BY created_at DESC, id
