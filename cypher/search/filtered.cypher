// One page of the memories that pass the filter, the most important and then the newest first.
// $offset: count
// $limit: count
MATCH (m:Memory)
WHERE {{adopted m}} AND {{visible m}} AND {{passes_filter m}}
RETURN m.id AS id
ORDER BY m.importance DESC, m.created_at DESC, id
SKIP $offset LIMIT $limit
