// The indexes that are still being built, and that would find nothing yet.
CALL db.indexes() YIELD label, status
WHERE status <> 'OPERATIONAL' AND label STARTS WITH 'Memory'
RETURN label
