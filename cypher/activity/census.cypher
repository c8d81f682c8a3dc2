// How many memories of some types there are, by what puts them on the lists of a briefing.
// $recent: time
MATCH (m:Memory)
WHERE {{listed m}} AND {{visible m}}
RETURN m.type AS type, m.created_at >= $recent AS is_recent,
       (coalesce(m.pinned, false) OR coalesce(m.scope, '') = 'user') AS is_always,
       count(*) AS total
