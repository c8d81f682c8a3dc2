// The keys of the search index.
CREATE CONSTRAINT memory_term_text_unique IF NOT EXISTS FOR (n:MemoryTerm) REQUIRE n.text IS UNIQUE;
CREATE CONSTRAINT memory_entry_key_unique IF NOT EXISTS FOR (n:MemoryEntry) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT memory_passage_id_unique IF NOT EXISTS FOR (n:MemoryPassage) REQUIRE n.id IS UNIQUE;
CREATE INDEX memory_entry_memory_id IF NOT EXISTS FOR (n:MemoryEntry) ON (n.memory_id);
CREATE INDEX memory_passage_memory_id IF NOT EXISTS FOR (n:MemoryPassage) ON (n.memory_id);
