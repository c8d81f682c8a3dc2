// The log of changes that undo works from.
CREATE INDEX FOR (n:MemoryChange) ON (n.id);
