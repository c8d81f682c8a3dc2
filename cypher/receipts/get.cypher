// The answer to a request that has already been committed.
// $id: string
MATCH (r:MemoryReceipt {id: $id})
RETURN r.result AS result
