// How many of these memories are selected and current, and how many selected and retired. Looking
// them up is much quicker than testing every memory against a long list of ids.
// $ids: [string]
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
WITH m
WHERE {{visible m}} AND {{selected m}}
RETURN CASE WHEN {{retired m}} THEN 'retired' ELSE 'current' END AS state, count(*) AS total
ORDER BY state
