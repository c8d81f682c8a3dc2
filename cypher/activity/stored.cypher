// The newest memories since a time. Turns of a conversation come after everything else.
// $since: time
// $projects: [string]?
// $unassigned: bool
// $limit: int
MATCH (m:Memory)
WHERE m.created_at >= $since
  AND ($projects IS NULL OR m.project IN $projects OR m.project_path IN $projects
       OR ($unassigned AND m.project IS NULL))
RETURN m.id AS id
ORDER BY m.type = 'conversation', m.created_at DESC, id
LIMIT $limit
