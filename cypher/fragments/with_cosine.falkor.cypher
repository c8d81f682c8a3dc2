// Goes on from the passage p, with its memory's `id`, its `position` and its `cosine` to a vector.
// $vector: vector
WITH p.memory_id AS id, p.position AS position,
     1 - vec.cosineDistance(p.vector, vecf32($vector)) AS cosine
