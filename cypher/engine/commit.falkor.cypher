// Make a whole write one statement, the only atomic unit here, unless another write came first.
// The adapter repeats the subquery for each of the write's statements.
// $revision: int
MATCH (l:MemoryLock {name: 'writes'})
WHERE l.revision = $revision
SET l.revision = l.revision + 1
WITH l
CALL { __STATEMENT__ }
RETURN l.revision AS revision
