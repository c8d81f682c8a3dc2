// The size of the keyword index, for BM25.
// $sees: [string]?
MATCH (e:MemoryEntry)
WHERE ($sees IS NULL OR e.audience IN $sees OR e.circle IN $sees)
RETURN count(*) AS entries, sum(e.length) AS length
