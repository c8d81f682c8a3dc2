// What ranking needs to know about those of these memories that pass the filter.
// $ids: [string]
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
WHERE {{visible m}} AND {{passes_filter m}}
RETURN m.id AS id, m.type AS type, m.importance AS importance, m.valid_from AS valid_from,
       m.valid_until AS valid_until, m.project AS project, {{captured m}} AS is_captured
