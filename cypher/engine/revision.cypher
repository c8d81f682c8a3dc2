// How many writes there have been.
MATCH (l:MemoryLock {name: 'writes'})
RETURN l.revision AS revision
