// Forget settings of the store.
// $names: [string]
UNWIND $names AS wanted
MATCH (s:MemorySetting {name: wanted})
DELETE s
