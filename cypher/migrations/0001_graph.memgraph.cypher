// The keys of memories, of their versions and of the store's own bookkeeping.
// A constraint brings no index here. Repeating either statement is harmless.
CREATE CONSTRAINT ON (n:Memory) ASSERT n.id IS UNIQUE;
CREATE CONSTRAINT ON (n:MemoryVersion) ASSERT n.id IS UNIQUE;
CREATE CONSTRAINT ON (n:MemorySetting) ASSERT n.name IS UNIQUE;
CREATE CONSTRAINT ON (n:MemoryReceipt) ASSERT n.id IS UNIQUE;
CREATE CONSTRAINT ON (n:MemoryMigration) ASSERT n.number IS UNIQUE;
CREATE CONSTRAINT ON (n:MemoryLock) ASSERT n.name IS UNIQUE;
CREATE INDEX ON :Memory(id);
CREATE INDEX ON :MemoryVersion(id);
CREATE INDEX ON :MemorySetting(name);
CREATE INDEX ON :MemoryReceipt(id);
CREATE INDEX ON :MemoryMigration(number);
CREATE INDEX ON :MemoryLock(name);
CREATE INDEX ON :MemoryVersion(memory_id);
CREATE INDEX ON :MemoryEvent(id);
