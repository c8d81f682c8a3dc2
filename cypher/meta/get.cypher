// Those of these settings of the store that are set.
// $names: [string]
UNWIND $names AS wanted
MATCH (s:MemorySetting {name: wanted})
RETURN s.name AS name, s.value AS value
