// How many memories there are.
MATCH (m:Memory)
RETURN count(*) AS total
