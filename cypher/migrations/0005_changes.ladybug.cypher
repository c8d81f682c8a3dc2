// The log of changes that undo works from.
CREATE NODE TABLE MemoryChange (
  id STRING PRIMARY KEY, change STRING, at STRING, sequence INT64, operation STRING, tenant STRING,
  actor STRING, conversation STRING, source STRING, subject STRING, stored INT64, edited INT64,
  deleted INT64, links INT64, undone BOOL, touched STRING);
