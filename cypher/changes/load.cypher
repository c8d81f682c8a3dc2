// Add writes to the log of changes.
// $rows: [{id: string, change: string, at: string, sequence: int, operation: string,
//   tenant: string?, actor: string?, conversation: string?, source: string?, subject: string?,
//   stored: int, edited: int, deleted: int, links: int, undone: bool, touched: string}]
UNWIND $rows AS row
CREATE (:MemoryChange {
  id: row.id, change: row.change, at: row.at, sequence: row.sequence, operation: row.operation,
  tenant: row.tenant, actor: row.actor, conversation: row.conversation, source: row.source,
  subject: row.subject, stored: row.stored, edited: row.edited, deleted: row.deleted,
  links: row.links, undone: row.undone, touched: row.touched
})
