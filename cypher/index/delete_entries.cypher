// Take entries and their postings out of the keyword index.
// $keys: [int]
UNWIND $keys AS wanted
MATCH (e:MemoryEntry {key: wanted})
DETACH DELETE e
