// The passages nearest in meaning whose memories pass the filter. With a $reach, only that many of
// the nearest are looked at.
// $reach: count?
// $limit: count
{{cosines}}
[[ ORDER BY cosine DESC, id LIMIT $reach ]]
[[ MATCH (m:Memory {id: id})
WITH m, id, position, cosine
WHERE {{visible m}} AND {{passes_filter m}} ]]
RETURN id, position, cosine
ORDER BY cosine DESC, id
LIMIT $limit
