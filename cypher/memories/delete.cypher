// Delete memories with all their links.
// $ids: [string]
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
DETACH DELETE m
