// How many memories pass the filter.
MATCH (m:Memory)
WHERE {{adopted m}} AND {{visible m}} AND {{passes_filter m}}
RETURN count(*) AS total
