// A project's latest memories that come from conversations and have a tag.
// $projects: [string]
// $tag: string
// $limit: count
MATCH (m:Memory)
WHERE m.source_kind = 'conversation' AND coalesce(m.project, '') IN $projects AND $tag IN m.tags
  AND {{adopted m}} AND {{visible m}}
RETURN m.id AS id, m.created_at AS created_at
ORDER BY created_at DESC, id
LIMIT $limit
