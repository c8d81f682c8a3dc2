// The memories that have these entries.
// $keys: [int]
UNWIND $keys AS wanted
MATCH (e:MemoryEntry {key: wanted})
RETURN e.memory_id AS id
