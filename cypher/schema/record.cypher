// Note that a migration has run.
// $number: int
// $name: string
// $checksum: string
// $applied_at: time
CREATE (:MemoryMigration {number: $number, name: $name, checksum: $checksum, applied_at: $applied_at})
