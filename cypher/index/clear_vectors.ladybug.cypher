// Delete all vectors.
DROP TABLE MemoryPassage;
CREATE NODE TABLE MemoryPassage (id STRING PRIMARY KEY, memory_id STRING, position DOUBLE, vector FLOAT[384]);
