// In how many memories each of these terms occurs. Counting beats keeping a counter, which slows
// LadybugDB down with every update until the next checkpoint.
// $terms: [string]
// $sees: [string]?
UNWIND $terms AS wanted
MATCH (t:MemoryTerm {text: wanted})
OPTIONAL MATCH (t)-[p:POSTING]->(e:MemoryEntry)
WHERE ($sees IS NULL OR e.audience IN $sees OR e.circle IN $sees)
RETURN t.text AS term, count(p.entry) AS memories
