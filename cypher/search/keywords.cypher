// BM25F: the memories that match weighted terms best. An occurrence in the title or the tags counts
// three times, and those in the text count less in a long one. `matched` is the weight of the
// terms that a memory has. Only the $reach best are filtered, so a filter needs a large $reach.
// $terms: [{text: string, weight: float}]
// $average_length: float
// $reach: int
// $types: [string]?
// $projects: [string]?
// $tags: [string]?
// $min_importance: float?
// $as_of: time?
// $known_at: time?
// $sees: [string]?
UNWIND $terms AS term
MATCH (t:MemoryTerm {text: term.text})
OPTIONAL MATCH (t)-[p:POSTING]->(posted:MemoryEntry)
WHERE ($sees IS NULL OR posted.audience IN $sees OR posted.circle IN $sees)
WITH p.entry AS entry, term.weight AS weight,
     3.0 * p.heading + p.body / (0.3 + 0.7 * p.length / $average_length) AS frequency
WHERE entry IS NOT NULL
WITH entry, floor(1e6 * sum(weight * frequency / (frequency + 1.0))) / 1e6 AS score,
     sum(weight) AS matched
ORDER BY score DESC, entry
LIMIT $reach
MATCH (e:MemoryEntry {key: entry})
WITH e.memory_id AS id, entry, score, matched
MATCH (m:Memory {id: id})
WITH m, id, entry, score, matched
WHERE ($sees IS NULL OR m.audience IN $sees OR m.circle IN $sees)
  AND ($types IS NULL OR m.type IN $types)
  AND ($projects IS NULL OR m.project IN $projects OR m.project_path IN $projects)
  AND ($tags IS NULL OR any(tag IN $tags WHERE tag IN m.tags))
  AND ($min_importance IS NULL OR m.importance >= $min_importance)
  AND ($as_of IS NULL OR m.valid_from <= $as_of)
  AND ($known_at IS NULL OR m.created_at <= $known_at)
RETURN id, entry, score, matched
