// This memory is of the project that has these names, or holds everywhere.
// $in_scope_of: [string]?
({{everywhere it}} OR it.project IN $in_scope_of)
