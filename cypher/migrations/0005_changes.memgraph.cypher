// The log of changes that undo works from.
CREATE INDEX ON :MemoryChange(id);
