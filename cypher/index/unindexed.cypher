// The memories that the keyword index has not taken in.
// Unguarded: only the upkeep of the index runs it.
MATCH (m:Memory)
WHERE {{adopted m}}
OPTIONAL MATCH (e:MemoryEntry {memory_id: m.id})
WITH m.id AS id, e.key AS entry
WHERE entry IS NULL
RETURN id
