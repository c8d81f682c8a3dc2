// For the memory m, a row with its `id` for each of the $texts that its title, content, summary or
// tags hold, in any case. Memgraph's toLower knows only ASCII, so $letters lists the other letters
// of the texts in both cases.
// $texts: [string]
// $letters: [{upper: string, lower: string}]
WITH m.id AS id, m.importance AS importance, m.created_at AS created_at,
     [part IN [m.title, m.content, coalesce(m.summary, '')] + m.tags |
      reduce(text = toLower(part), l IN $letters | replace(text, l.upper, l.lower))] AS parts
UNWIND $texts AS given
WITH id, importance, created_at, parts, given,
     reduce(text = toLower(given), l IN $letters | replace(text, l.upper, l.lower)) AS text
WHERE any(part IN parts WHERE part CONTAINS text)
RETURN id, given AS text, importance, created_at
