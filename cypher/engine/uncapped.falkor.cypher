// All rows of a statement as one value, which the server's cap on rows does not cut.
// __STATEMENT__: cypher
// __COLUMNS__: cypher
CALL { __STATEMENT__ }
RETURN collect([__COLUMNS__]) AS rows
