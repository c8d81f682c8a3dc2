// Change one setting of the store.
// $name: string
// $value: string
MERGE (s:MemorySetting {name: $name})
SET s.value = $value
