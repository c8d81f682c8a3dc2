// Memories by id, as they read today.
// $ids: [string]
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
RETURN m
