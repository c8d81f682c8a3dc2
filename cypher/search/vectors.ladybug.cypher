// The passages nearest in meaning. Vectors have length 1, so their inner product is the cosine.
// Only the $reach nearest are filtered, so a filter needs a large $reach.
// $vector: vector
// $reach: int
// $types: [string]?
// $projects: [string]?
// $tags: [string]?
// $min_importance: float?
// $as_of: time?
// $known_at: time?
// $sees: [string]?
MATCH (p:MemoryPassage)
WITH p.memory_id AS id, p.position AS position, array_inner_product(p.vector, $vector) AS cosine
ORDER BY cosine DESC, id
LIMIT $reach
MATCH (m:Memory {id: id})
WITH m, id, position, cosine
WHERE ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
  AND ($types IS NULL OR m.type IN $types)
  AND ($projects IS NULL OR m.project IN $projects OR m.project_path IN $projects)
  AND ($tags IS NULL OR any(tag IN $tags WHERE tag IN m.tags))
  AND ($min_importance IS NULL OR m.importance >= $min_importance)
  AND ($as_of IS NULL OR m.valid_from <= $as_of)
  AND ($known_at IS NULL OR m.created_at <= $known_at)
RETURN id, position, cosine
