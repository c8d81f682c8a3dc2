// Current links whose context passes every filter, strongest first. A facet reads "kind:text".
// Each row of $wanted is one way to pass the filter of its kind; $kinds is how many must pass.
// $wanted: [{kind: string, text: string}]
// $kinds: int
// $has_evidence: bool?
// $limit: count
// __TYPES__: link_types?
MATCH (m:Memory)-[r __TYPES__]->(other:Memory)
WHERE {{link_is_current r}} AND {{visible m}} AND {{visible other}}
WITH r.id AS id, r.strength AS strength, r.facets AS facets
[[ WHERE any(f IN facets WHERE f STARTS WITH 'evidence:') = $has_evidence ]]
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
