// How many memories there are.
// $sees: [string]?
MATCH (m:Memory)
WHERE m.version IS NOT NULL AND ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
RETURN count(*) AS total
