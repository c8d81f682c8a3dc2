// Delete all vectors.
MATCH (p:MemoryPassage)
DELETE p
