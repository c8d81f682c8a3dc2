// One statement of a write, as a part of engine/commit.
// __STATEMENT__: cypher
CALL { __STATEMENT__ }
