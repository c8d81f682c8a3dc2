// The memories that are valid only from after $as_of, but have a link that had begun by then.
// $as_of: time?
// __TYPES__: link_types?
MATCH (m:Memory)-[r __TYPES__]-(other:Memory)
WHERE m.valid_from > $as_of AND {{link_start r}} <= $as_of AND r.from_id IS NOT NULL
  [[ AND {{link_recorded r}} <= $known_at ]]
  AND {{visible m}} AND {{visible other}} AND {{known other}}
RETURN DISTINCT m.id AS id
