// What `CALL db.relationshipTypes()` gives on other engines.
MATCH ()-[r]->()
RETURN DISTINCT type(r) AS relationshipType
ORDER BY relationshipType
