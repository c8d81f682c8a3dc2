// In how many memories each of these terms occurs. If the caller sees everything, that is the
// term's degree, which Neo4j keeps.
// $terms: [string]
UNWIND $terms AS wanted
MATCH (t:MemoryTerm {text: wanted})
RETURN t.text AS term, coalesce(
  [[ COUNT { (t)-[:POSTING]->(e:MemoryEntry) WHERE {{visible e}} }, ]]
  COUNT { (t)-[:POSTING]->() }) AS memories
