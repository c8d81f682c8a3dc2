// Links by id.
// $ids: [string]
MATCH (:Memory)-[r]->(:Memory)
WHERE r.id IN $ids
RETURN r, type(r) AS type
