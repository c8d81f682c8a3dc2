// The memories that have no vectors, oldest first.
// Unguarded: only the upkeep of the index runs it.
MATCH (m:Memory)
WHERE {{adopted m}}
OPTIONAL MATCH (p:MemoryPassage {memory_id: m.id})
WITH m.id AS id, m.updated_at AS updated_at, p.id AS passage
WHERE passage IS NULL
RETURN id, updated_at
ORDER BY updated_at
