// The same as commits, for those whose record has one of these keys, digests or hashes.
// $keys: [string]
MATCH (m:Memory)
WHERE {{adopted m}} AND {{visible m}} AND {{in_projects m}} AND m.source_kind = 'commit'
  AND (m.id IS NULL OR any(wanted IN $keys WHERE m.source CONTAINS wanted))
RETURN m.id AS id, m.source AS source
