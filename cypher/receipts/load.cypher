// Add receipts that another file held.
// $rows: [{id: string, result: string, written_at: string, sequence: int}]
UNWIND $rows AS row
CREATE (:MemoryReceipt {id: row.id, result: row.result, written_at: row.written_at, sequence: row.sequence})
