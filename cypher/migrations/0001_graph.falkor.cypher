// The keys of memories, of their versions and of the store's own bookkeeping.
// Writers take turns, so keys stay unique without constraints.
CREATE INDEX FOR (n:Memory) ON (n.id);
CREATE INDEX FOR (n:MemoryVersion) ON (n.id);
CREATE INDEX FOR (n:MemorySetting) ON (n.name);
CREATE INDEX FOR (n:MemoryReceipt) ON (n.id);
CREATE INDEX FOR (n:MemoryMigration) ON (n.number);
CREATE INDEX FOR (n:MemoryLock) ON (n.name);
CREATE INDEX FOR (n:MemoryVersion) ON (n.memory_id);
CREATE INDEX FOR (n:MemoryEvent) ON (n.id);
