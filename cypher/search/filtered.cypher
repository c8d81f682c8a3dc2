// The memories that pass every filter, the most important and then the newest first.
// $types: [string]?
// $projects: [string]?
// $tags: [string]?
// $min_importance: float?
// $as_of: time?
// $known_at: time?
// $languages: [string]?
// $frameworks: [string]?
// $min_confidence: float?
// $min_effectiveness: float?
// $created_after: time?
// $created_before: time?
// $valid_after: time?
// $limit: int
// $sees: [string]?
MATCH (m:Memory)
WHERE m.version IS NOT NULL AND ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
  AND ($types IS NULL OR m.type IN $types)
  AND ($projects IS NULL OR m.project IN $projects OR m.project_path IN $projects)
  AND ($tags IS NULL OR any(tag IN $tags WHERE tag IN m.tags))
  AND ($min_importance IS NULL OR m.importance >= $min_importance)
  AND ($as_of IS NULL OR m.valid_from <= $as_of)
  AND ($known_at IS NULL OR m.created_at <= $known_at)
  AND ($languages IS NULL OR any(name IN $languages WHERE name IN m.languages))
  AND ($frameworks IS NULL OR any(name IN $frameworks WHERE name IN m.frameworks))
  AND ($min_confidence IS NULL OR m.confidence >= $min_confidence)
  AND ($min_effectiveness IS NULL OR m.effectiveness >= $min_effectiveness)
  AND ($created_after IS NULL OR m.created_at >= $created_after)
  AND ($created_before IS NULL OR m.created_at <= $created_before)
  AND ($valid_after IS NULL OR m.valid_from >= $valid_after)
RETURN m.id AS id
ORDER BY m.importance DESC, m.created_at DESC, id
LIMIT $limit
