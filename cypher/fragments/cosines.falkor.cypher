// Every passage, with its `cosine` to a vector.
// $vector: vector
MATCH (p:MemoryPassage)
WITH p.memory_id AS id, p.position AS position,
     1 - vec.cosineDistance(p.vector, vecf32($vector)) AS cosine
