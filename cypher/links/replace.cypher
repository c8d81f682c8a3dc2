// Overwrite links of one type.
// __TYPE__: link_type
// $rows: [{id: string, from_id: string, to_id: string, strength: float, confidence: float,
//   context: string?, facets: [string], valid_from: time, valid_until: time?, recorded_at: time,
//   end_recorded_at: time?, planned_until: time?, invalidated_by: string?, details: string}]
UNWIND $rows AS row
MATCH (:Memory {id: row.from_id})-[r:__TYPE__]->(:Memory)
WHERE r.id = row.id
SET r.strength = row.strength, r.confidence = row.confidence, r.context = row.context,
    r.facets = row.facets, r.valid_from = row.valid_from, r.valid_until = row.valid_until,
    r.recorded_at = row.recorded_at, r.end_recorded_at = row.end_recorded_at,
    r.planned_until = row.planned_until, r.invalidated_by = row.invalidated_by,
    r.details = row.details
