// The memories of a project that come from commits, each with the record of its source. They may
// be limited to those that list one of some $files.
// $files: [string]?
// $limit: count
MATCH (m:Memory)
WHERE {{adopted m}} AND {{visible m}} AND {{in_projects m}} AND m.source_kind = 'commit'
  [[ AND (m.id IS NULL OR any(wanted IN $files WHERE wanted IN m.files_involved)) ]]
RETURN m.id AS id, m.source AS source
LIMIT $limit
