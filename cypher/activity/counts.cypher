// How many memories of each type were stored since a time.
// $since: time
MATCH (m:Memory)
WHERE {{adopted m}} AND m.created_at >= $since AND {{visible m}} AND {{in_projects m}}
RETURN m.type AS type, count(*) AS total
ORDER BY total DESC, type
