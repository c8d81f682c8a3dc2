// One hop from these memories, in both directions: the links that hold in a span of time.
// OPTIONAL makes LadybugDB start from the given memories instead of scanning every link.
// $ids: [string]
// $types: [string]?
// __TYPES__: link_types?
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
[[ WHERE {{visible m}} AND {{known m}} ]]
OPTIONAL MATCH (m)-[r __TYPES__]-(other:Memory)
[[ WHERE {{visible other}} AND {{known other}} ]]
WITH r
WHERE {{link_holds r}} [[ AND type(r) IN $types ]]
RETURN r, type(r) AS type, false [[ OR r.end_recorded_at > $known_at ]] AS is_end_unknown
