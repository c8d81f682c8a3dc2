// This memory has the `word`: in its text, as a tag, as the beginning of its commit's hash, or in
// its `paths`. There a word without a slash or a dot must be a whole file name.
(word IN it.tags
  OR toLower(it.title + ' ' + it.content + ' ' + coalesce(it.summary, '')) CONTAINS word
  OR (size(word) >= 7 AND coalesce(it.source_kind, '') = 'commit'
      AND coalesce(it.source_name, '') STARTS WITH word)
  OR paths CONTAINS ('/' + word + ' ')
  OR ((word CONTAINS '/' OR word CONTAINS '.') AND paths CONTAINS word))
