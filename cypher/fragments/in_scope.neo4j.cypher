// This memory is of the project that has these names, or holds everywhere. See index/shelve.
// $in_scope_of: [string]?
it.home IN $in_scope_of + ''
