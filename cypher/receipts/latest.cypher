// The time of the last write.
MATCH (r:MemoryReceipt)
RETURN max(r.written_at) AS written_at
