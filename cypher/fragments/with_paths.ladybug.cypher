// Ends a WHERE, and goes on with the memory m and the `paths` of its files and of the file that it
// was read from, in lower case. Each has a slash before it and a space after it.
// Lowering every text is slow here, so memories that lack the $longest of the words, which is given
// as a pattern, are passed over first.
// $longest: string?
AND regexp_matches(concat(m.title, m.content, m.summary, m.source_name,
  list_to_string(' ', m.tags), list_to_string(' /', m.files_involved)), $longest)
WITH m
WITH m, toLower(concat(
  '/', CASE WHEN m.source_kind = 'file' THEN m.source_name ELSE '' END,
  ' /', list_to_string(' /', m.files_involved), ' ')) AS paths
