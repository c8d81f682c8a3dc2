// Totals for each memory type.
// $sees: [string]?
MATCH (m:Memory)
WHERE m.version IS NOT NULL AND ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
RETURN m.type AS type, count(*) AS total,
       sum(m.importance) AS importance, sum(m.confidence) AS confidence
ORDER BY total DESC, type
