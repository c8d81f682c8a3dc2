// The memories that pass the filter and list files by these names, the latest first. A memory has
// a row for each such name. The $terms are those that mark the files in the keyword index.
// $names: [string]
// $limit: count
{{having_terms}} AND {{passes_filter m}}
WITH m.id AS id, m.valid_from AS valid_from, m.files_involved AS files
UNWIND files AS name
WITH id, valid_from, name
WHERE name IN $names
RETURN id, name, valid_from
ORDER BY valid_from DESC, id, name
LIMIT $limit
