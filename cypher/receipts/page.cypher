// The next receipts in order, for copying them all.
// $after: string
MATCH (r:MemoryReceipt)
WHERE r.id > $after
RETURN r
ORDER BY r.id
LIMIT 2000
