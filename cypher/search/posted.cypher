// The memories that have this term.
// $term: string
MATCH (:Term {text: $term})-[:POSTING]->(e:Entry)
RETURN e.memory_id AS id
