// Delete the vectors of memories.
// $ids: [string]
MATCH (p:Passage)
WHERE p.memory_id IN $ids
DELETE p
