// The same as create_postings, for thousands of entries at once.
// $rows: [{entry: int, heading: int, body: int, length: int, terms: [string]}]
COPY POSTING FROM (
  UNWIND $rows AS row
  WITH row.entry AS entry, row.heading AS heading, row.body AS body, row.length AS length,
       row.terms AS terms
  UNWIND terms AS term
  RETURN term, entry AS target, entry, heading, body, length
)
