// Finds memories by their source. New properties need no declaration here.
CREATE INDEX memory_source_kind IF NOT EXISTS FOR (n:Memory) ON (n.source_kind);
