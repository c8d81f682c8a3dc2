// Follow a change in who may see memories.
// $rows: [{key: int, audience: string?, circle: string?}]
UNWIND $rows AS row
MATCH (e:MemoryEntry {key: row.key})
SET e.audience = row.audience, e.circle = row.circle
