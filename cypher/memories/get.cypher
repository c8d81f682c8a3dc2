// Those of these memories that were there at the time asked about, as they read today.
// $ids: [string]
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
[[ WHERE {{visible m}} AND {{existed m}} ]]
RETURN m
