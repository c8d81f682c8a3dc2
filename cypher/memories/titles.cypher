// The titles of memories, by id.
// $ids: [string]
// $sees: [string]?
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
WHERE m.version IS NOT NULL AND ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
RETURN m.id AS id, m.title AS title, m.version AS version
