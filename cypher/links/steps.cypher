// The same as around, with only what a walk through the graph needs, which takes half the time.
// $ids: [string]
// $types: [string]?
// $earliest: time?
// $latest: time?
// $known_at: time?
// $sees: [string]?
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
WHERE ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
OPTIONAL MATCH (m)-[r]-(other:Memory)
WHERE ($sees IS NULL OR other.audience IN $sees OR other.circle IN $sees)
WITH r.id AS id, r.from_id AS from_memory_id, r.to_id AS to_memory_id, type(r) AS type,
     r.strength AS strength, r.valid_from AS valid_from, r.recorded_at AS recorded_at,
     CASE WHEN r.end_recorded_at > $known_at THEN r.planned_until ELSE r.valid_until END AS until
WHERE from_memory_id IS NOT NULL
  AND ($types IS NULL OR type IN $types)
  AND ($known_at IS NULL OR recorded_at <= $known_at)
  AND ($latest IS NULL OR valid_from <= $latest)
  AND ($earliest IS NULL OR until IS NULL OR until > $earliest)
RETURN id, from_memory_id, to_memory_id, type, strength, valid_from
