// How many links there are, and how many of them have ended.
// $now: time
// __TYPES__: link_types?
MATCH (m:Memory)-[r __TYPES__]->(other:Memory)
WHERE r.from_id IS NOT NULL AND {{visible m}} AND {{visible other}}
RETURN count(*) AS total, count(CASE WHEN r.valid_until <= $now THEN 1 END) AS ended
