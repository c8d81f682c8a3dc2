// The memories that were edited since a time, the latest edit first. Captured ones are left out.
// $since: time
// $as_of: time?
// $limit: count
MATCH (m:Memory)
WHERE m.version > 1 AND m.updated_at >= $since AND {{visible m}} AND {{in_projects m}}
  AND {{capture_is m}} = false [[ AND m.updated_at <= $as_of ]]
RETURN m.id AS id
ORDER BY m.updated_at DESC, id
LIMIT $limit
