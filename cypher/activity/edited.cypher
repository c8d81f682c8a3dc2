// The memories that were edited since a time, the latest edit first.
// $since: time
// $projects: [string]?
// $unassigned: bool
// $limit: int
// $sees: [string]?
MATCH (m:Memory)
WHERE m.version > 1 AND m.updated_at >= $since
  AND ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
  AND ($projects IS NULL OR m.project IN $projects OR m.project_path IN $projects
       OR ($unassigned AND m.project IS NULL))
RETURN m.id AS id
ORDER BY m.updated_at DESC, id
LIMIT $limit
