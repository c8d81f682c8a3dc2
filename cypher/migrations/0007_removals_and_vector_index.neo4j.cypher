// The key of what was deleted, the vector index, and the indexes by which a caller's few memories
// are found among many.
CREATE CONSTRAINT memory_removal_id_unique IF NOT EXISTS FOR (n:MemoryRemoval) REQUIRE n.id IS UNIQUE;
CREATE VECTOR INDEX memory_passage_vector IF NOT EXISTS FOR (n:MemoryPassage) ON n.vector
OPTIONS {indexConfig: {`vector.dimensions`: 384, `vector.similarity_function`: 'cosine'}};
CREATE INDEX memory_audience IF NOT EXISTS FOR (n:Memory) ON (n.audience);
CREATE INDEX memory_circle IF NOT EXISTS FOR (n:Memory) ON (n.circle);
CREATE INDEX memory_entry_audience IF NOT EXISTS FOR (n:MemoryEntry) ON (n.audience);
CREATE INDEX memory_entry_circle IF NOT EXISTS FOR (n:MemoryEntry) ON (n.circle);
CREATE INDEX memory_home IF NOT EXISTS FOR (n:Memory) ON (n.home);
CREATE INDEX memory_home_is_captured IF NOT EXISTS FOR (n:Memory) ON (n.home, n.is_captured);
CREATE INDEX memory_source_name IF NOT EXISTS FOR (n:Memory) ON (n.source_name);
CREATE INDEX memory_valid_from IF NOT EXISTS FOR (n:Memory) ON (n.valid_from);
CREATE TEXT INDEX memory_source IF NOT EXISTS FOR (n:Memory) ON (n.source);
CALL db.awaitIndexes(3600);
