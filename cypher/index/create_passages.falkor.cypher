// Add the vectors of passages. A position is a share of the memory's length.
// $rows: [{id: string, memory_id: string, position: float, vector: vector}]
UNWIND $rows AS row
CREATE (:MemoryPassage {id: row.id, memory_id: row.memory_id, position: row.position, vector: vecf32(row.vector)})
