// The keys of the search index.
// Writers take turns, so keys stay unique without constraints.
CREATE INDEX FOR (n:MemoryTerm) ON (n.text);
CREATE INDEX FOR (n:MemoryEntry) ON (n.key);
CREATE INDEX FOR (n:MemoryPassage) ON (n.id);
CREATE INDEX FOR (n:MemoryEntry) ON (n.memory_id);
CREATE INDEX FOR (n:MemoryPassage) ON (n.memory_id);
