// Delete links of one type.
// __TYPE__: link_type
// $rows: [{id: string, from_id: string}]
UNWIND $rows AS row
MATCH (:Memory {id: row.from_id})-[r:__TYPE__]->(:Memory)
WHERE r.id = row.id
DELETE r
