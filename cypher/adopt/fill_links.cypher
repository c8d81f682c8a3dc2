// Add the properties that links of one type lack. None is overwritten.
// A time that is stored as a datetime cannot be compared with text, so each gets a twin in text.
// __TYPE__: link_type
// $rows: [{id: string, from_id: string, to_id: string, strength: float, confidence: float,
//   context: string?, facets: [string], valid_from: time, valid_until: time?, recorded_at: time,
//   end_recorded_at: time?, planned_until: time?, invalidated_by: string?, details: string,
//   handle: string}]
UNWIND $rows AS row
MATCH (:Memory {id: row.from_id})-[r:__TYPE__]->(:Memory)
WHERE {{link_handle r}} = row.handle
SET r.id = coalesce(r.id, row.id), r.from_id = coalesce(r.from_id, row.from_id),
    r.to_id = coalesce(r.to_id, row.to_id), r.strength = coalesce(r.strength, row.strength),
    r.confidence = coalesce(r.confidence, row.confidence),
    r.facets = coalesce(r.facets, row.facets),
    r.valid_from = coalesce(r.valid_from, row.valid_from),
    r.recorded_at = coalesce(r.recorded_at, row.recorded_at),
    r.details = coalesce(r.details, row.details),
    r.valid_from_text = row.valid_from, r.recorded_at_text = row.recorded_at,
    r.valid_until = row.valid_until
