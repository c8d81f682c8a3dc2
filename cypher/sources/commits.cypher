// The memories of a project that come from commits, each with the record of its source.
MATCH (m:Memory)
WHERE {{adopted m}} AND {{visible m}} AND {{in_projects m}} AND m.source_kind = 'commit'
RETURN m.id AS id, m.source AS source
ORDER BY id
