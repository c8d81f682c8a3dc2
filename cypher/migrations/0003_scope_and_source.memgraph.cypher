// Finds memories by their source. New properties need no declaration here.
CREATE INDEX ON :Memory(source_kind);
