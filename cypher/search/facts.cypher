// What ranking needs to know about those of these memories that pass the filter.
// $ids: [string]
// $types: [string]?
// $projects: [string]?
// $tags: [string]?
// $min_importance: float?
// $as_of: time?
// $known_at: time?
// $sees: [string]?
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
WHERE ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
  AND ($types IS NULL OR m.type IN $types)
  AND ($projects IS NULL OR m.project IN $projects OR m.project_path IN $projects)
  AND ($tags IS NULL OR any(tag IN $tags WHERE tag IN m.tags))
  AND ($min_importance IS NULL OR m.importance >= $min_importance)
  AND ($as_of IS NULL OR m.valid_from <= $as_of)
  AND ($known_at IS NULL OR m.created_at <= $known_at)
RETURN m.id AS id, m.type AS type, m.importance AS importance, m.valid_from AS valid_from,
       m.project AS project
