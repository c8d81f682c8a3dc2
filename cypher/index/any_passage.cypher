// The vector that some memory's text begins with, by which to recognise the model that made it.
MATCH (p:MemoryPassage)
WHERE p.position = 0.0
RETURN p.memory_id AS id, p.vector AS vector
LIMIT 1
