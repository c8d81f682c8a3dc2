// The search index. It is derived from the memories, and no edge joins it to them.
CREATE NODE TABLE MemoryTerm (text STRING PRIMARY KEY);
CREATE NODE TABLE MemoryEntry (
  key INT64 PRIMARY KEY, memory_id STRING, length INT64, audience STRING, circle STRING);
CREATE REL TABLE POSTING (FROM MemoryTerm TO MemoryEntry, entry INT64, heading INT32, body INT32, length INT32);
CREATE NODE TABLE MemoryPassage (id STRING PRIMARY KEY, memory_id STRING, position DOUBLE, vector FLOAT[384]);
