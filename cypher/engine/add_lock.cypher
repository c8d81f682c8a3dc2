// Create the node that all writers on a server take turns on.
MERGE (l:MemoryLock {name: 'writes'})
ON CREATE SET l.revision = 0
