// Add events. One about a link has the audiences of both its ends.
// $rows: [{id: string, at: string, operation: string, outcome: string, subject: string?,
//   tenant: string?, actor: string?, audience: string?, circle: string?, other_audience: string?,
//   other_circle: string?}]
UNWIND $rows AS row
CREATE (:MemoryEvent {
  id: row.id, at: row.at, operation: row.operation, outcome: row.outcome, subject: row.subject,
  tenant: row.tenant, actor: row.actor, audience: row.audience, circle: row.circle,
  other_audience: row.other_audience, other_circle: row.other_circle
})
