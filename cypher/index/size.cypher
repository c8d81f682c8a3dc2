// How many memories the keyword index has. Every engine knows that without reading them.
// Unguarded: it only tells whether counts that were kept are still good.
MATCH (e:MemoryEntry)
RETURN count(*) AS entries
