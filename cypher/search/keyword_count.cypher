// How many memories have any of these terms, and pass the filter.
// $terms: [string]
UNWIND $terms AS wanted
MATCH (t:MemoryTerm {text: wanted})
OPTIONAL MATCH (t)-[p:POSTING]->(posted:MemoryEntry)
[[ WHERE {{visible posted}} ]]
WITH DISTINCT p.entry AS entry
WHERE entry IS NOT NULL
[[ MATCH (e:MemoryEntry {key: entry})
WITH e, e.memory_id AS id
MATCH (m:Memory {id: id})
WITH e, m
WHERE {{visible e}} AND {{visible m}} AND {{passes_filter m}} ]]
RETURN count(*) AS total
