// The changes and conversations of the chosen writes, where either id begins like this.
// $prefix: string
MATCH (c:MemoryChange)
WHERE {{chosen c}} AND (c.change STARTS WITH $prefix OR c.conversation STARTS WITH $prefix)
RETURN DISTINCT c.change AS change, c.conversation AS conversation
