// Finds each memory m that has one of these terms, and that the caller may see.
// $terms: [string]
UNWIND $terms AS wanted
MATCH (t:MemoryTerm {text: wanted})
OPTIONAL MATCH (t)-[p:POSTING]->(e:MemoryEntry)
[[ WHERE {{visible e}} ]]
WITH DISTINCT e.memory_id AS owner
MATCH (m:Memory {id: owner})
WITH m
WHERE {{visible m}}
