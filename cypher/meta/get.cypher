// One setting of the store.
// $name: string
MATCH (s:MemorySetting {name: $name})
RETURN s.value AS value
