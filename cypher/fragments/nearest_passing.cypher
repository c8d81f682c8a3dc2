// Ends a search by meaning: of the passages so far, the nearest whose memories pass the filter.
// $limit: count
[[ MATCH (m:Memory {id: id})
WITH m, id, position, cosine
WHERE {{visible m}} AND {{passes_filter m}} ]]
RETURN id, position, cosine
ORDER BY cosine DESC, id
LIMIT $limit
