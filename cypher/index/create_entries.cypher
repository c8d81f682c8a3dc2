// Add the nodes that stand for memories in the keyword index.
// $rows: [{key: int, memory_id: string, length: int, audience: string?, circle: string?}]
UNWIND $rows AS row
CREATE (:MemoryEntry {
  key: row.key, memory_id: row.memory_id, length: row.length, audience: row.audience,
  circle: row.circle
})
