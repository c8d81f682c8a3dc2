// Memories of some types, stored since a time, that no current link has closed, newest first.
// A link closes its target if its type is in $closed_by; DEPRECATED_BY closes its source.
// $types: [string]
// $closed_by: [string]
// $since: time
// $now: time
// $projects: [string]?
// $unassigned: bool
MATCH (m:Memory)
WHERE m.type IN $types AND m.created_at >= $since
  AND ($projects IS NULL OR m.project IN $projects OR m.project_path IN $projects
       OR ($unassigned AND m.project IS NULL))
OPTIONAL MATCH (m)-[r]-(:Memory)
WITH m.id AS id, m.created_at AS created_at, count(CASE
  WHEN r.valid_from <= $now AND (r.valid_until IS NULL OR r.valid_until > $now)
   AND ((r.to_id = m.id AND type(r) IN $closed_by)
        OR (r.from_id = m.id AND type(r) = 'DEPRECATED_BY'))
  THEN 1 END) AS closing
WHERE closing = 0
RETURN id
ORDER BY created_at DESC, id
