// Wait for other writers, or conflict with them, until this transaction ends.
MATCH (l:MemoryLock {name: 'writes'})
SET l.revision = l.revision + 1
RETURN l.revision AS revision
