// In how many memories each of these terms occurs. Counting beats keeping a counter, which slows
// LadybugDB down with every update until the next checkpoint.
// $terms: [string]
UNWIND $terms AS wanted
MATCH (t:MemoryTerm {text: wanted})
OPTIONAL MATCH (t)-[p:POSTING]->(e:MemoryEntry)
[[ WHERE {{visible e}} ]]
RETURN t.text AS term, count(p.entry) AS memories
