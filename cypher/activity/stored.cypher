// The newest memories since a time. Turns of a conversation come after everything else.
// $since: time
// $limit: count
MATCH (m:Memory)
WHERE {{adopted m}} AND m.created_at >= $since AND {{visible m}} AND {{in_projects m}}
WITH m.id AS id, m.created_at AS created_at,
     CASE WHEN m.type = 'conversation' THEN 1 ELSE 0 END AS is_turn
RETURN id, created_at, is_turn
ORDER BY is_turn, created_at DESC, id
LIMIT $limit
