// Goes on from the passage p, with its memory's `id`, its `position` and its `cosine` to a vector.
// Vectors have length 1, so that is their inner product.
// $vector: vector
WITH p.memory_id AS id, p.position AS position, array_inner_product(p.vector, $vector) AS cosine
