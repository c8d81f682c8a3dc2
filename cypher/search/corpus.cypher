// The size of the keyword index, for BM25.
MATCH (e:MemoryEntry)
[[ WHERE {{visible e}} ]]
RETURN count(*) AS entries, sum(e.length) AS length
