// BM25F: the memories that match weighted terms best, and pass the filter. An occurrence in the
// title or the tags counts three times, and those in the text count less in a long one. `matched`
// is the weight of the terms that a memory has. With a $reach, only that many are looked at.
// $terms: [{text: string, weight: float}]
// $average_length: float
// $reach: count?
// $limit: count
UNWIND $terms AS term
MATCH (t:MemoryTerm {text: term.text})
OPTIONAL MATCH (t)-[p:POSTING]->(posted:MemoryEntry)
[[ WHERE {{visible posted}} ]]
WITH p.entry AS entry, term.weight AS weight,
     3.0 * p.heading + p.body / (0.3 + 0.7 * p.length / $average_length) AS frequency
WHERE entry IS NOT NULL
WITH entry, floor(1e6 * sum(weight * frequency / (frequency + 1.0))) / 1e6 AS score,
     sum(weight) AS matched
[[ ORDER BY score DESC, entry LIMIT $reach ]]
MATCH (e:MemoryEntry {key: entry})
WITH e, e.memory_id AS id, entry, score, matched
[[ WHERE {{visible e}} ]]
[[ MATCH (m:Memory {id: id})
WITH m, id, entry, score, matched
WHERE {{visible m}} AND {{passes_filter m}} ]]
RETURN id, entry, score, matched
ORDER BY score DESC, entry
LIMIT $limit
