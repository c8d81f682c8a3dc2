// How many of the selected memories there are of each project, type, source and state together. A
// row with a tag counts those among them that have it.
MATCH (m:Memory)
WHERE {{visible m}} AND {{selected m}}
{{with_state}}
WITH coalesce(m.project, '') AS projects, m.type AS types,
     coalesce(m.source_kind, 'none') AS sources, state AS states, m.tags AS tags, count(*) AS alike
UNWIND CASE WHEN size(tags) > 0 THEN [''] + tags ELSE [''] END AS tag
WITH DISTINCT projects, types, sources, states, tags, alike, tag
RETURN projects, types, sources, states, tag, sum(alike) AS total
ORDER BY projects, types, sources, states, tag
