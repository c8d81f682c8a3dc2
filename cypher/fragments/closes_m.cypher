// This link closes the memory m: it solves it or replaces it. A link of the $types closes its
// target, but for DEPRECATED_BY, which closes its source.
// $types: [string]
{{link_is_current it}} AND type(it) IN $types
  AND (it.from_id = m.id) = (type(it) = 'DEPRECATED_BY')
