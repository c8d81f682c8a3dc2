// This memory was there at the time asked about. It is there from its valid_from, or from the start
// of its earliest link if that comes first: links/early_ends gives those as $linked_early.
// $as_of: time?
// $linked_early: [string]?
{{known it}} [[ AND ({{memory_start it}} <= $as_of [[ OR it.id IN $linked_early ]]) ]]
