// The key of what was deleted, the vector index, and the indexes by which a caller's few memories
// are found among many.
CREATE INDEX FOR (n:MemoryRemoval) ON (n.id);
CREATE VECTOR INDEX FOR (n:MemoryPassage) ON (n.vector)
OPTIONS {dimension: 384, similarityFunction: 'cosine'};
CREATE INDEX FOR (n:Memory) ON (n.audience);
CREATE INDEX FOR (n:Memory) ON (n.circle);
