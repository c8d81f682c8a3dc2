// Memories of some types, stored since a time, that no current link has closed, newest first.
// A link of the $types closes its target, but for DEPRECATED_BY, which closes its source.
// $memory_types: [string]
// $types: [string]?
// $since: time
// $now: time
// $projects: [string]?
// $unassigned: bool
// $sees: [string]?
MATCH (m:Memory)
WHERE m.version IS NOT NULL AND m.type IN $memory_types AND m.created_at >= $since
  AND ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
  AND ($projects IS NULL OR m.project IN $projects OR m.project_path IN $projects
       OR ($unassigned AND m.project IS NULL))
OPTIONAL MATCH (m)-[r]-(other:Memory)
WITH m.id AS id, m.created_at AS created_at, count(CASE
  WHEN r.valid_from <= $now AND (r.valid_until IS NULL OR r.valid_until > $now)
   AND ($sees IS NULL OR other.audience IN $sees OR other.circle IN $sees)
   AND ($types IS NULL OR type(r) IN $types)
   AND (r.from_id = m.id) = (type(r) = 'DEPRECATED_BY')
  THEN 1 END) AS closing
WHERE closing = 0
RETURN id
ORDER BY created_at DESC, id
