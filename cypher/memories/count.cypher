// How many memories there are.
MATCH (m:Memory)
WHERE {{adopted m}} AND {{visible m}}
RETURN count(*) AS total
