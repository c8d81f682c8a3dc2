// What `CALL db.labels()` gives on other engines.
CALL show_tables()
WHERE type = 'NODE'
RETURN name AS label
ORDER BY label
