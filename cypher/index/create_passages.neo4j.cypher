// Add the vectors of passages. A position is a share of the memory's length. The procedure stores
// a vector in half the room that a list takes.
// $rows: [{id: string, memory_id: string, position: float, vector: vector}]
UNWIND $rows AS row
CREATE (p:MemoryPassage {id: row.id, memory_id: row.memory_id, position: row.position})
WITH p, row
CALL db.create.setNodeVectorProperty(p, 'vector', row.vector)
