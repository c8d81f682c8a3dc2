// The keys of the search index.
// A constraint brings no index here. Repeating either statement is harmless.
CREATE CONSTRAINT ON (n:MemoryTerm) ASSERT n.text IS UNIQUE;
CREATE CONSTRAINT ON (n:MemoryEntry) ASSERT n.key IS UNIQUE;
CREATE CONSTRAINT ON (n:MemoryPassage) ASSERT n.id IS UNIQUE;
CREATE INDEX ON :MemoryTerm(text);
CREATE INDEX ON :MemoryEntry(key);
CREATE INDEX ON :MemoryPassage(id);
CREATE INDEX ON :MemoryEntry(memory_id);
CREATE INDEX ON :MemoryPassage(memory_id);
