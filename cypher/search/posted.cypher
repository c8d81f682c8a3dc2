// The memories that have this term.
// $term: string
MATCH (:MemoryTerm {text: $term})-[:POSTING]->(e:MemoryEntry)
[[ WHERE {{visible e}} ]]
RETURN e.memory_id AS id
