// The memories that have this term.
// $term: string
// $sees: [string]?
MATCH (:MemoryTerm {text: $term})-[:POSTING]->(e:MemoryEntry)
WHERE ($sees IS NULL OR e.audience IN $sees OR e.circle IN $sees)
RETURN e.memory_id AS id
