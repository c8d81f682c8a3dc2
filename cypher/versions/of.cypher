// The earlier versions of memories, oldest first. With a time, those not yet replaced by then:
// the first of each memory's is how it read at that time.
// $ids: [string]
// $at: time?
MATCH (v:MemoryVersion)
WHERE v.memory_id IN $ids [[ AND v.replaced_at > $at ]]
RETURN v
ORDER BY v.memory_id, v.version
