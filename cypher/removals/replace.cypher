// Replace the records that are kept for a write.
// $id: string
// $records: string
MATCH (r:MemoryRemoval {id: $id})
SET r.records = $records
