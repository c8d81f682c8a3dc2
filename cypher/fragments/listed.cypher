// This memory is of the $memory_types, in the projects asked about, and was stored since a time.
// $memory_types: [string]
// $since: time?
{{adopted it}} AND it.type IN $memory_types AND {{in_projects it}} [[ AND it.created_at >= $since ]]
