// The first memories that pass the filter, the most important and then the newest first.
// LadybugDB crashes if a SKIP goes far past the last row.
// $limit: count
MATCH (m:Memory)
WHERE {{adopted m}} AND {{visible m}} AND {{passes_filter m}}
RETURN m.id AS id
ORDER BY m.importance DESC, m.created_at DESC, id
LIMIT $limit
