// The records that these writes have deleted.
// $ids: [string]
UNWIND $ids AS wanted
MATCH (r:MemoryRemoval {id: wanted})
RETURN r.id AS id, r.records AS records
