// The next logged writes in order, for copying them all.
// $after: string
MATCH (c:MemoryChange)
WHERE c.id > $after
RETURN c
ORDER BY c.id
LIMIT 500
