// Note that logged writes were taken back, or done again.
// $rows: [{id: string, undone: bool}]
UNWIND $rows AS row
MATCH (c:MemoryChange {id: row.id})
SET c.undone = row.undone
