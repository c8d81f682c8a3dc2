// The time of the last write, and its place in the journal.
MATCH (r:MemoryReceipt)
RETURN max(r.written_at) AS written_at, max(r.sequence) AS sequence
