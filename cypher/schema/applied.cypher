// The migrations that this store has had.
MATCH (m:MemoryMigration)
RETURN m.number AS number, m.name AS name, m.checksum AS checksum
ORDER BY number
