// The key of what was deleted, the vector index, and the indexes by which a caller's few memories
// are found among many.
CREATE CONSTRAINT memory_removal_id_unique IF NOT EXISTS FOR (n:MemoryRemoval) REQUIRE n.id IS UNIQUE;
CREATE VECTOR INDEX memory_passage_vector IF NOT EXISTS FOR (n:MemoryPassage) ON n.vector
OPTIONS {indexConfig: {`vector.dimensions`: 384, `vector.similarity_function`: 'cosine'}};
CREATE INDEX memory_audience IF NOT EXISTS FOR (n:Memory) ON (n.audience);
CREATE INDEX memory_circle IF NOT EXISTS FOR (n:Memory) ON (n.circle);
CREATE INDEX memory_entry_audience IF NOT EXISTS FOR (n:MemoryEntry) ON (n.audience);
CREATE INDEX memory_entry_circle IF NOT EXISTS FOR (n:MemoryEntry) ON (n.circle);
CALL db.awaitIndexes(3600);
