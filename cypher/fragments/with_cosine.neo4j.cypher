// Goes on from the passage p, with its memory's `id`, its `position` and its `cosine` to a vector.
// Neo4j's function goes from 0 to 1, and not from -1.
// $vector: vector
WITH p.memory_id AS id, p.position AS position,
     2 * vector.similarity.cosine(p.vector, $vector) - 1 AS cosine
