// Memories by id, as they read today.
// $ids: [string]
// $sees: [string]?
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
WHERE ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
RETURN m
