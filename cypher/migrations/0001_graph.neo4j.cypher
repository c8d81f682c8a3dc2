// The keys of memories, of their versions and of the store's own bookkeeping.
CREATE CONSTRAINT memory_id_unique IF NOT EXISTS FOR (n:Memory) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT memory_version_id_unique IF NOT EXISTS FOR (n:MemoryVersion) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT memory_setting_name_unique IF NOT EXISTS FOR (n:MemorySetting) REQUIRE n.name IS UNIQUE;
CREATE CONSTRAINT memory_receipt_id_unique IF NOT EXISTS FOR (n:MemoryReceipt) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT memory_migration_number_unique IF NOT EXISTS FOR (n:MemoryMigration) REQUIRE n.number IS UNIQUE;
CREATE CONSTRAINT memory_lock_name_unique IF NOT EXISTS FOR (n:MemoryLock) REQUIRE n.name IS UNIQUE;
CREATE INDEX memory_version_memory_id IF NOT EXISTS FOR (n:MemoryVersion) ON (n.memory_id);
CREATE CONSTRAINT memory_event_id_unique IF NOT EXISTS FOR (n:MemoryEvent) REQUIRE n.id IS UNIQUE;
