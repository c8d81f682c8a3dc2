// Change one setting of the store.
// $name: string
// $value: string
MERGE (s:Setting {name: $name})
SET s.value = $value
