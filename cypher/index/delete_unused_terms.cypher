// Delete those of these terms that no memory has any more.
// $terms: [string]
UNWIND $terms AS wanted
MATCH (t:MemoryTerm {text: wanted})
OPTIONAL MATCH (t)-[p:POSTING]->(:MemoryEntry)
WITH t, count(p.entry) AS postings
WHERE postings = 0
DELETE t
