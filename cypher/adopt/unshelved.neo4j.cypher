// The memories that lack the properties of index/shelve.
// Unguarded: this is the store's own upkeep.
MATCH (m:Memory)
WHERE m.home IS NULL AND {{adopted m}}
RETURN m.id AS id
