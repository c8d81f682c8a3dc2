// All the terms that no memory has any more.
MATCH (t:MemoryTerm)
WHERE NOT (t)-[:POSTING]->()
RETURN t.text AS term
