// Empty the keyword index.
MATCH (e:MemoryEntry) DETACH DELETE e;
MATCH (t:MemoryTerm) DETACH DELETE t
