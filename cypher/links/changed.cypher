// The links that were recorded or ended since a time, the latest change first.
// $since: time
// $projects: [string]?
// $unassigned: bool
// $limit: int
// $sees: [string]?
MATCH (m:Memory)-[r]->(other:Memory)
WHERE r.from_id IS NOT NULL AND (r.recorded_at >= $since OR r.end_recorded_at >= $since)
  AND ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
  AND ($sees IS NULL OR other.audience IN $sees OR other.circle IN $sees)
  AND ($projects IS NULL OR m.project IN $projects OR m.project_path IN $projects
       OR ($unassigned AND m.project IS NULL))
RETURN r, type(r) AS type
ORDER BY coalesce(r.end_recorded_at, r.recorded_at) DESC, r.id
LIMIT $limit
