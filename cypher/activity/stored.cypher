// The newest memories since a time. Turns of a conversation and captured memories come last.
// $since: time
// $limit: count
MATCH (m:Memory)
WHERE {{adopted m}} AND m.created_at >= $since AND {{visible m}} AND {{in_projects m}}
WITH m.id AS id, m.created_at AS created_at,
     CASE WHEN m.type = 'conversation' OR {{captured m}} THEN 1 ELSE 0 END AS is_minor
RETURN id, created_at, is_minor
ORDER BY is_minor, created_at DESC, id
LIMIT $limit
