// One setting of the store.
// $name: string
MATCH (s:Setting {name: $name})
RETURN s.value AS value
