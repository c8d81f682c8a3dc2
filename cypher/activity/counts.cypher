// How many memories of each type were stored since a time.
// $since: time
// $projects: [string]?
// $unassigned: bool
MATCH (m:Memory)
WHERE m.created_at >= $since
  AND ($projects IS NULL OR m.project IN $projects OR m.project_path IN $projects
       OR ($unassigned AND m.project IS NULL))
RETURN m.type AS type, count(*) AS total
ORDER BY total DESC, type
