// Delete all earlier versions of memories.
// $ids: [string]
MATCH (v:MemoryVersion)
WHERE v.memory_id IN $ids
DELETE v
