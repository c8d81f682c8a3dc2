// The log of changes that undo works from.
CREATE CONSTRAINT memory_change_id_unique IF NOT EXISTS FOR (n:MemoryChange) REQUIRE n.id IS UNIQUE;
