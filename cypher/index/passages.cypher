// The vectors of the memories in a range of ids.
// $first: string
// $last: string
MATCH (p:MemoryPassage)
WHERE p.memory_id >= $first AND p.memory_id <= $last
RETURN p.memory_id AS memory_id, p.position AS position, p.vector AS vector
ORDER BY memory_id, position
