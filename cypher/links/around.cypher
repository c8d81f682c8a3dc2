// One hop from these memories, in both directions: the links that hold at some
// time from $earliest to $latest, by what the store knew at $known_at. A null lifts that bound.
// OPTIONAL makes LadybugDB start from the given memories instead of scanning every link.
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
WITH r, CASE WHEN r.end_recorded_at > $known_at THEN r.planned_until ELSE r.valid_until END AS until
WHERE r.from_id IS NOT NULL
  AND ($types IS NULL OR type(r) IN $types)
  AND ($known_at IS NULL OR r.recorded_at <= $known_at)
  AND ($latest IS NULL OR r.valid_from <= $latest)
  AND ($earliest IS NULL OR until IS NULL OR until > $earliest)
RETURN r, type(r) AS type
