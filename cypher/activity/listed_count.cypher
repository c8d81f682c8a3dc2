// How many memories of some types there are.
MATCH (m:Memory)
WHERE {{listed m}} AND {{visible m}}
RETURN count(*) AS total
