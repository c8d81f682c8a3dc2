// The store's own settings whose names begin like this.
// $prefix: string
MATCH (s:MemorySetting)
WHERE s.name STARTS WITH $prefix
RETURN s.name AS name, s.value AS value
ORDER BY name
