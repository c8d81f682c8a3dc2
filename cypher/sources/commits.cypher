// The memories of a project that come from commits, each with the record of its source. They may
// be limited to those whose record has one of some $keys, or that list one of some $files.
// $keys: [string]?
// $files: [string]?
// $limit: count
MATCH (m:Memory)
WHERE {{adopted m}} AND {{visible m}} AND {{in_projects m}} AND m.source_kind = 'commit'
  [[ AND (m.id IS NULL OR any(wanted IN $keys WHERE m.source CONTAINS wanted)) ]]
  [[ AND (m.id IS NULL OR any(wanted IN $files WHERE wanted IN m.files_involved)) ]]
RETURN m.id AS id, m.source AS source
ORDER BY id
LIMIT $limit
