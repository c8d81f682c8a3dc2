// Goes on with the memory m and the `paths` of its files and of the file that it was read from, in
// lower case. Each has a slash before it and a space after it.
WITH m, toLower(reduce(
  text = CASE WHEN m.source_kind = 'file' THEN '/' + m.source_name + ' ' ELSE '' END,
  path IN coalesce(m.files_involved, []) | text + '/' + path + ' ')) AS paths
