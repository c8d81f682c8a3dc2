// Links by id.
// $ids: [string]
// $sees: [string]?
MATCH (m:Memory)-[r]->(other:Memory)
WHERE r.id IN $ids AND r.from_id IS NOT NULL
  AND ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
  AND ($sees IS NULL OR other.audience IN $sees OR other.circle IN $sees)
RETURN r, type(r) AS type
