// The search index. It is derived from the memories, and no edge joins it to them.
CREATE NODE TABLE Term (text STRING PRIMARY KEY);
CREATE NODE TABLE Entry (key INT64 PRIMARY KEY, memory_id STRING, length INT64);
CREATE REL TABLE POSTING (FROM Term TO Entry, entry INT64, heading INT32, body INT32, length INT32);
CREATE NODE TABLE Passage (id STRING PRIMARY KEY, memory_id STRING, position DOUBLE, vector FLOAT[384]);
