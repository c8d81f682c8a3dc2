// The memories that have these entries.
// Unguarded: only the upkeep of the index runs it.
// $keys: [int]
UNWIND $keys AS wanted
MATCH (e:MemoryEntry {key: wanted})
RETURN e.memory_id AS id
