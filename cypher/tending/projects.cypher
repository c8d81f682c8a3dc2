// The projects that have memories, the latest in use first.
MATCH (m:Memory)
WHERE m.project IS NOT NULL AND {{adopted m}} AND {{visible m}}
RETURN m.project AS name, count(*) AS memories, max(m.created_at) AS last_stored
ORDER BY last_stored DESC, name
