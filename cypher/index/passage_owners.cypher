// The memories that have vectors, by which a server deletes all vectors in parts.
MATCH (p:MemoryPassage)
RETURN DISTINCT p.memory_id AS id
