// The key of what was deleted, and the indexes by which a caller's few memories are found among many.
CREATE INDEX ON :MemoryRemoval(id);
CREATE INDEX ON :Memory(audience);
CREATE INDEX ON :Memory(circle);
