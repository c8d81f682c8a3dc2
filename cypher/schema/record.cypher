// Note that a migration has run.
// $number: int
// $name: string
// $checksum: string
// $applied_at: time
MERGE (m:MemoryMigration {number: $number})
SET m.name = $name, m.checksum = $checksum, m.applied_at = $applied_at
