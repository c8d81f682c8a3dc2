// Add links of one type. A link repeats the ids of its ends, because LadybugDB reports the wrong
// start node for a link that was matched without a direction.
// __TYPE__: link_type
// $rows: [{id: string, from_id: string, to_id: string, strength: float, confidence: float,
//   context: string?, facets: [string], valid_from: time, valid_until: time?, recorded_at: time,
//   end_recorded_at: time?, planned_until: time?, invalidated_by: string?, details: string}]
UNWIND $rows AS row
MATCH (a:Memory {id: row.from_id})
MATCH (b:Memory {id: row.to_id})
CREATE (a)-[:__TYPE__ {
  id: row.id, from_id: row.from_id, to_id: row.to_id, strength: row.strength,
  confidence: row.confidence, context: row.context, facets: row.facets,
  valid_from: row.valid_from, valid_until: row.valid_until, recorded_at: row.recorded_at,
  end_recorded_at: row.end_recorded_at, planned_until: row.planned_until,
  invalidated_by: row.invalidated_by, details: row.details
}]->(b)
