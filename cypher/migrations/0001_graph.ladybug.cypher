// Memories, their versions and links, and the store's own bookkeeping.
// Times are ISO 8601 text in UTC at a fixed width, so they compare correctly on every engine.
// __TYPE__: link_type
CREATE NODE TABLE MemoryMigration (number INT64 PRIMARY KEY, name STRING, checksum STRING, applied_at STRING);
CREATE NODE TABLE MemorySetting (name STRING PRIMARY KEY, value STRING);
CREATE NODE TABLE MemoryReceipt (id STRING PRIMARY KEY, result STRING, written_at STRING, sequence INT64);
CREATE NODE TABLE Memory (
  id STRING PRIMARY KEY, type STRING, title STRING, content STRING, summary STRING, tags STRING[],
  importance DOUBLE, confidence DOUBLE, effectiveness DOUBLE, usage_count INT64,
  created_at STRING, updated_at STRING, last_accessed STRING, valid_from STRING, version INT64,
  updated_by STRING, project STRING, project_path STRING, files_involved STRING[],
  languages STRING[], frameworks STRING[], tenant_id STRING, team_id STRING, created_by STRING,
  visibility STRING, audience STRING, circle STRING, context STRING, exact STRING);
CREATE NODE TABLE MemoryVersion (
  id STRING PRIMARY KEY, memory_id STRING, version INT64, title STRING, content STRING,
  replaced_at STRING, details STRING);
CREATE NODE TABLE MemoryEvent (
  id STRING PRIMARY KEY, at STRING, operation STRING, outcome STRING, subject STRING, tenant STRING,
  actor STRING, audience STRING, circle STRING, other_audience STRING, other_circle STRING);
// The standard name for a relationship's type.
CREATE MACRO type(r) AS label(r);
// One table for each relationship type.
CREATE REL TABLE __TYPE__ (
  FROM Memory TO Memory,
  id STRING, from_id STRING, to_id STRING, strength DOUBLE, confidence DOUBLE, context STRING,
  facets STRING[], valid_from STRING, valid_until STRING, recorded_at STRING,
  end_recorded_at STRING, planned_until STRING, invalidated_by STRING, details STRING);
