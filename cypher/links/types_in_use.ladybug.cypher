// The relationship types that some link has.
// Unguarded: it chooses the tables that other queries read, and is never shown.
MATCH (:Memory)-[r]->(:Memory)
RETURN DISTINCT type(r) AS type
