// The writes whose deleted records are kept, the oldest first.
MATCH (r:MemoryRemoval)
RETURN r.id AS id, r.at AS at
ORDER BY at, id
