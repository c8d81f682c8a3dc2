// The same as create_postings, for thousands of entries at once. A row is the entry, its counts in
// the heading and the body, its length, and the terms, all apart by spaces, as that binds fastest.
// $rows: [string]
COPY POSTING FROM (
  UNWIND $rows AS row
  WITH string_split(row, ' ') AS parts
  WITH CAST(parts[1] AS INT64) AS entry, CAST(parts[2] AS INT32) AS heading,
       CAST(parts[3] AS INT32) AS body, CAST(parts[4] AS INT32) AS length, parts[5:] AS terms
  UNWIND terms AS term
  RETURN term, entry AS target, entry, heading, body, length
)
