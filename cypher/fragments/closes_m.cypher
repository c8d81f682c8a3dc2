// This link closes the memory m: it solves it or replaces it. A link of the $types closes its
// target, but for DEPRECATED_BY, which closes its source.
// A link from a memory that is $unmerged, on another branch, closes nothing here.
// $types: [string]
// $unmerged: [string]?
{{link_is_current it}} AND type(it) IN $types
  AND (it.from_id = m.id) = (type(it) = 'DEPRECATED_BY')
  [[ AND (m.id IN $unmerged OR NOT other.id IN $unmerged) ]]
