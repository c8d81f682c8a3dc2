// Delete the vectors of memories.
// $ids: [string]
MATCH (p:MemoryPassage)
WHERE p.memory_id IN $ids
DELETE p
