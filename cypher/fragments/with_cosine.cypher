// Goes on from the passage p, with its memory's `id`, its `position` and its `cosine` to a vector.
// Vectors have length 1, so that is their inner product. Memgraph copies a whole list to read one
// item, unless the list is a plain variable.
// $vector: vector
WITH p.memory_id AS id, p.position AS position, p.vector AS v, $vector AS q
WITH id, position, reduce(total = 0.0, i IN range(0, 383) | total + v[i] * q[i]) AS cosine
