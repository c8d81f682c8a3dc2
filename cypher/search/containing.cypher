// The memories that pass the filter and hold some texts, the most important and then the newest
// first. This reads every memory.
MATCH (m:Memory)
WHERE {{adopted m}} AND {{visible m}} AND {{passes_filter m}}
{{texts_held}}
ORDER BY importance DESC, created_at DESC, id
