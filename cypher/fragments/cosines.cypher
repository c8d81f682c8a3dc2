// Every passage, with its `cosine` to a vector. Vectors have length 1, so that is their inner
// product. Memgraph copies a whole list to read one item, unless the list is a plain variable.
// $vector: vector
WITH $vector AS q
MATCH (p:MemoryPassage)
WITH p.memory_id AS id, p.position AS position, p.vector AS v, q
WITH id, position, reduce(total = 0.0, i IN range(0, 383) | total + v[i] * q[i]) AS cosine
