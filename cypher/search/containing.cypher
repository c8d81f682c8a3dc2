// The memories whose title, content, summary or tags hold this text, in any case.
// $text: string
// $sees: [string]?
MATCH (m:Memory)
WHERE m.version IS NOT NULL AND ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
WITH m, toLower($text) AS text
WHERE toLower(m.title) CONTAINS text OR toLower(m.content) CONTAINS text
   OR toLower(m.summary) CONTAINS text OR any(tag IN m.tags WHERE tag CONTAINS text)
RETURN m.id AS id
