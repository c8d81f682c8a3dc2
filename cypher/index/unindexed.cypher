// The memories that the keyword index has not taken in.
MATCH (m:Memory)
WHERE m.version IS NOT NULL
OPTIONAL MATCH (e:MemoryEntry {memory_id: m.id})
WITH m.id AS id, e.key AS entry
WHERE entry IS NULL
RETURN id
