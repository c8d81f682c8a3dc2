// The same as commits, for those whose record has one of these keys, digests or hashes.
// $keys: [string]
UNWIND $keys AS wanted
MATCH (m:Memory)
USING TEXT INDEX m:Memory(source)
WHERE m.source CONTAINS wanted
WITH DISTINCT m
WHERE {{adopted m}} AND {{visible m}} AND {{in_projects m}} AND m.source_kind = 'commit'
RETURN m.id AS id, m.source AS source
