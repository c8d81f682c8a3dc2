// This memory is of the $memory_types, in the projects asked about, and was stored since a time.
// It holds already, and is neither retired nor captured. With $always, it is also pinned or has the
// user scope.
// $memory_types: [string]
// $since: time?
// $now: time
// $always: bool?
// $linked_early: [string]?
{{adopted it}} AND {{existed it}}
  AND it.type IN $memory_types AND {{in_projects it}} [[ AND it.created_at >= $since ]]
  AND ({{memory_start it}} <= $now [[ OR it.id IN $linked_early ]])
  AND (it.valid_until IS NULL OR it.valid_until > $now) AND {{capture_is it}} = false
  [[ AND (coalesce(it.pinned, false) OR coalesce(it.scope, '') = 'user') = $always ]]
