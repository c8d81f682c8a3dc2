// Links of our types that memorygraphMCP or a raw query wrote, and that lack our properties.
// Unguarded: only the store's own upkeep runs it.
// $types: [string]
// $limit: count
MATCH (a:Memory)-[r]->(b:Memory)
WHERE r.from_id IS NULL AND type(r) IN $types AND a.id IS NOT NULL AND b.id IS NOT NULL
  AND coalesce(a.title, a.content) IS NOT NULL AND coalesce(b.title, b.content) IS NOT NULL
RETURN r, type(r) AS type, a.id AS from_id, b.id AS to_id, {{link_handle r}} AS handle
LIMIT $limit
