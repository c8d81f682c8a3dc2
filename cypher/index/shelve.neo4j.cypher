// Give memories the two properties by which an index finds those that a conversation is told. An
// index cannot find the lack of a project or of a source. `home` is the project, or is empty for a
// memory that holds everywhere.
// $ids: [string]
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
SET m.home = CASE WHEN {{everywhere m}} THEN '' ELSE m.project END, m.is_captured = {{captured m}}
