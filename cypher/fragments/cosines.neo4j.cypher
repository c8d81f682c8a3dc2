// Every passage, with its `cosine` to a vector. Neo4j's function gives 0.5 for a right angle where
// other servers give 0, so its scale is measured.
// $vector: vector
WITH vector.similarity.cosine([1.0, 0.0], [0.0, 1.0]) AS zero
MATCH (p:MemoryPassage)
WITH p.memory_id AS id, p.position AS position,
     (vector.similarity.cosine(p.vector, $vector) - zero) / (1 - zero) AS cosine
