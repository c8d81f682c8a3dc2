// Keep a write's answer, so that a retry of its request does not write again.
// $id: string
// $result: string
// $written_at: time
// $sequence: int
CREATE (:MemoryReceipt {id: $id, result: $result, written_at: $written_at, sequence: $sequence})
