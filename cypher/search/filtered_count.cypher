// How many memories pass the filter. With a $limit, counting stops there.
// $limit: count?
MATCH (m:Memory)
WHERE {{adopted m}} AND {{visible m}} AND {{passes_filter m}}
[[ WITH m.id AS id LIMIT $limit ]]
RETURN count(*) AS total
