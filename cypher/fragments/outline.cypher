// Goes on from a WHERE: if this memory was stored on purpose and is not retired, what is needed to
// compare it with others. One with the user scope counts as having no project.
{{adopted it}} AND it.type <> 'conversation' AND NOT {{retired it}}
  AND coalesce(it.source_kind, 'file') = 'file'
RETURN it.id AS id, it.type AS type, it.title AS title, {{opening it}} AS opening,
       CASE WHEN coalesce(it.scope, '') <> 'user' THEN it.project END AS project,
       it.valid_from AS valid_from, it.updated_at AS updated_at,
       coalesce(it.pinned, false) AS pinned, it.source AS source
ORDER BY id
