// How many memories of each type were stored since a time.
// $since: time
// $projects: [string]?
// $unassigned: bool
// $sees: [string]?
MATCH (m:Memory)
WHERE m.version IS NOT NULL AND m.created_at >= $since
  AND ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
  AND ($projects IS NULL OR m.project IN $projects OR m.project_path IN $projects
       OR ($unassigned AND m.project IS NULL))
RETURN m.type AS type, count(*) AS total
ORDER BY total DESC, type
