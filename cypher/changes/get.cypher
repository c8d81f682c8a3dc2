// Logged writes by id.
// $ids: [string]
UNWIND $ids AS wanted
MATCH (c:MemoryChange {id: wanted})
RETURN c
