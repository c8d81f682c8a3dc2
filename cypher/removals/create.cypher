// Keep the records that a write has deleted, under the write's id. Only a server does, since it has
// no journal.
// $id: string
// $at: time
// $records: string
CREATE (:MemoryRemoval {id: $id, at: $at, records: $records})
