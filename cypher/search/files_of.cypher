// The files that these memories list.
// $ids: [string]
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
WHERE {{visible m}}
RETURN m.id AS id, m.files_involved AS files
