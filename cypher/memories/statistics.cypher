// Totals for each memory type.
MATCH (m:Memory)
WHERE {{adopted m}} AND {{visible m}}
RETURN m.type AS type, count(*) AS total,
       sum(m.importance) AS importance, sum(m.confidence) AS confidence
ORDER BY total DESC, type
