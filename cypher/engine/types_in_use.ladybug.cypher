// The relationship types that some link has.
MATCH (:Memory)-[r]->(:Memory)
RETURN DISTINCT type(r) AS type
