// Those of these memories that hold some texts.
// $ids: [string]
UNWIND $ids AS wanted
MATCH (m:Memory {id: wanted})
WHERE {{visible m}}
{{texts_held}}
