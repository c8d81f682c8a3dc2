// The memories of a project that come from files, or with $everything all that it has.
// Release 1.0.0 recorded no source, and marked instructions only with a tag.
// $everything: bool
// $limit: count
MATCH (m:Memory)
WHERE {{adopted m}} AND {{visible m}} AND {{in_projects m}}
  AND ($everything OR m.source_kind = 'file' OR 'instructions' IN m.tags)
RETURN m.id AS id
LIMIT $limit
