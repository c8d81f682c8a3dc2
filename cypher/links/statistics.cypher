// How many links there are, and how many of them have ended.
// $now: time
// $sees: [string]?
MATCH (m:Memory)-[r]->(other:Memory)
WHERE r.from_id IS NOT NULL
  AND ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
  AND ($sees IS NULL OR other.audience IN $sees OR other.circle IN $sees)
RETURN count(*) AS total, count(CASE WHEN r.valid_until <= $now THEN 1 END) AS ended
