// The memories that name a file among their files_involved, the most important first.
// $names: [string]
// $projects: [string]
MATCH (m:Memory)
WHERE {{adopted m}} AND (m.project IS NULL OR m.project IN $projects)
  AND {{visible m}}
  AND any(name IN $names WHERE name IN m.files_involved)
RETURN m.id AS id
ORDER BY m.importance DESC, m.created_at DESC, id
LIMIT 50
