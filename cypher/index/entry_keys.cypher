// The keys of all entries, by which a server empties the keyword index in parts.
// Unguarded: only the upkeep of the index runs it.
MATCH (e:MemoryEntry)
RETURN e.key AS key
