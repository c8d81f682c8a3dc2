// Join terms to entries. A row holds the terms that one entry has equally often. A posting repeats
// its entry's key and length, so that scoring reads no nodes.
// $rows: [{entry: int, heading: int, body: int, length: int, terms: [string]}]
UNWIND $rows AS row
UNWIND row.terms AS term
MATCH (t:MemoryTerm {text: term})
MATCH (e:MemoryEntry {key: row.entry})
CREATE (t)-[:POSTING {entry: row.entry, heading: row.heading, body: row.body, length: row.length}]->(e)
