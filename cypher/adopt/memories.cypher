// Memories that memorygraphMCP or a raw query wrote, and that lack properties which we need.
// A Memory node with no id or no text is another program's.
// Unguarded: only the store's own upkeep runs it.
// $limit: count
MATCH (m:Memory)
WHERE m.id IS NOT NULL AND coalesce(m.title, m.content) IS NOT NULL
  AND (m.version IS NULL OR m.type IS NULL OR m.title IS NULL OR m.content IS NULL
       OR m.importance IS NULL OR m.confidence IS NULL OR m.created_at IS NULL
       OR m.valid_from IS NULL)
RETURN m
LIMIT $limit
