// A few of the memories that come from a commit whose hash begins like this.
// $prefix: string
MATCH (m:Memory)
WHERE m.source_kind = 'commit' AND m.source_name STARTS WITH $prefix AND {{visible m}}
RETURN m.id AS id, m.project AS project
ORDER BY id
LIMIT 20
