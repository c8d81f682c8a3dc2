// The latest memories of a project.
// $project: string
// $limit: count
MATCH (m:Memory)
WHERE m.project = $project AND {{visible m}}
RETURN m.id AS id, m.created_at AS created_at
ORDER BY created_at DESC, id
LIMIT $limit
