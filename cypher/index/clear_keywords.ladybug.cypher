// Empty the keyword index.
DROP TABLE POSTING;
DROP TABLE MemoryEntry;
DROP TABLE MemoryTerm;
CREATE NODE TABLE MemoryTerm (text STRING PRIMARY KEY);
CREATE NODE TABLE MemoryEntry (
  key INT64 PRIMARY KEY, memory_id STRING, length INT64, audience STRING, circle STRING);
CREATE REL TABLE POSTING (FROM MemoryTerm TO MemoryEntry, entry INT64, heading INT32, body INT32, length INT32);
