// The newest memories since a time. Turns of a conversation come after everything else.
// $since: time
// $projects: [string]?
// $unassigned: bool
// $limit: int
// $sees: [string]?
MATCH (m:Memory)
WHERE m.version IS NOT NULL AND m.created_at >= $since
  AND ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
  AND ($projects IS NULL OR m.project IN $projects OR m.project_path IN $projects
       OR ($unassigned AND m.project IS NULL))
WITH m.id AS id, m.created_at AS created_at,
     CASE WHEN m.type = 'conversation' THEN 1 ELSE 0 END AS is_turn
RETURN id, created_at, is_turn
ORDER BY is_turn, created_at DESC, id
LIMIT $limit
