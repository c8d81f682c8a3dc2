// Make a whole write one statement, the only atomic unit here, unless another write came first.
// $revision: int
// __SUBQUERIES__: cypher
MATCH (l:MemoryLock {name: 'writes'})
WHERE l.revision = $revision
SET l.revision = l.revision + 1
WITH l
__SUBQUERIES__
RETURN l.revision AS revision
