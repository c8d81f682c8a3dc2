// Delete all vectors.
DROP TABLE Passage;
CREATE NODE TABLE Passage (id STRING PRIMARY KEY, memory_id STRING, position DOUBLE, vector FLOAT[384]);
