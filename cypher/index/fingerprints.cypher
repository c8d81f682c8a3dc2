// What the keyword index believes of each memory: a digest of its text, and who may see it.
// Unguarded: only the upkeep of the index runs it.
MATCH (t:MemoryTerm)-[:POSTING]->(e:MemoryEntry)
WHERE t.text STARTS WITH '='
RETURN e.memory_id AS id, t.text AS fingerprint, e.audience AS audience
