// The same as vectors, among the $reach passages that the vector index takes for the nearest. The
// index knows no filter, and its own scores are rough.
// $reach: int
CALL db.idx.vector.queryNodes('MemoryPassage', 'vector', $reach, vecf32($vector)) YIELD node AS p
{{with_cosine}}
{{nearest_passing}}
