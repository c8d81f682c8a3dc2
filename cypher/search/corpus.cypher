// The size of the keyword index, for BM25.
MATCH (e:MemoryEntry)
RETURN count(*) AS entries, avg(e.length) AS average_length
