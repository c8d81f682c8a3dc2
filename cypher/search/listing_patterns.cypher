// The patterns, such as src/**/*.ts, that memories which pass the filter list as their files.
// $limit: count
{{having_terms}} AND {{passes_filter m}}
WITH m.id AS id, m.files_involved AS files
UNWIND files AS pattern
WITH id, pattern
WHERE pattern CONTAINS '*'
RETURN id, pattern
ORDER BY id, pattern
LIMIT $limit
