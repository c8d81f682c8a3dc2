// Current links whose context passes every filter, strongest first. A facet reads "kind:text".
// Each row of $wanted is one way to pass the filter of its kind; $kinds is how many must pass.
// $wanted: [{kind: string, text: string}]
// $kinds: int
// $has_evidence: bool?
// $now: time
// $limit: int
// $sees: [string]?
MATCH (m:Memory)-[r]->(other:Memory)
WHERE r.from_id IS NOT NULL AND r.valid_from <= $now AND (r.valid_until IS NULL OR r.valid_until > $now)
  AND ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
  AND ($sees IS NULL OR other.audience IN $sees OR other.circle IN $sees)
WITH r.id AS id, r.strength AS strength, r.facets AS facets
WHERE $has_evidence IS NULL OR any(f IN facets WHERE f STARTS WITH 'evidence:') = $has_evidence
UNWIND facets + ['all:'] AS facet
UNWIND $wanted AS way
WITH id, strength, way.kind AS kind, way.text AS text, facet
WHERE facet STARTS WITH kind
  AND (text = '' OR right(facet, size(facet) - size(kind)) CONTAINS text)
WITH id, strength, count(DISTINCT kind) AS passed
WHERE passed = $kinds
RETURN id, strength
ORDER BY strength DESC, id
LIMIT $limit
