// Finds memories by their source. New properties need no declaration here.
CREATE INDEX FOR (n:Memory) ON (n.source_kind);
