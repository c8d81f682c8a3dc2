// The links that were recorded or ended since a time, the latest change first.
// $since: time
// $limit: count
// __TYPES__: link_types?
MATCH (m:Memory)-[r __TYPES__]->(other:Memory)
WHERE r.from_id IS NOT NULL AND ({{link_recorded r}} >= $since OR r.end_recorded_at >= $since)
  AND {{visible m}} AND {{visible other}} AND {{in_projects m}}
RETURN r, type(r) AS type
ORDER BY coalesce(r.end_recorded_at, {{link_recorded r}}) DESC, r.id
LIMIT $limit
