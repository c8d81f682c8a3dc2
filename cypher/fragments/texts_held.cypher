// For the memory m, a row with its `id` for each of the $texts that its title, content, summary or
// tags hold, in any case.
// $texts: [string]
WITH m.id AS id, m.importance AS importance, m.created_at AS created_at, m.tags AS tags,
     toLower(m.title) AS title, toLower(m.content) AS content, toLower(m.summary) AS summary
UNWIND $texts AS given
WITH id, importance, created_at, tags, title, content, summary, given, toLower(given) AS text
WHERE title CONTAINS text OR content CONTAINS text OR summary CONTAINS text
   OR any(tag IN tags WHERE tag CONTAINS text)
RETURN id, given AS text, importance, created_at
