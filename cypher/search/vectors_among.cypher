// The same as vectors, for a filter that few memories pass. It reads only their vectors.
// $limit: count
MATCH (m:Memory)
WHERE {{visible m}} AND {{passes_filter m}}
WITH m.id AS owner
MATCH (p:MemoryPassage {memory_id: owner})
{{with_cosine}}
RETURN id, position, cosine
ORDER BY cosine DESC, id
LIMIT $limit
