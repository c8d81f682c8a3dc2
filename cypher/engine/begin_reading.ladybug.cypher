// Start a transaction that sees one state of the store, whatever is committed meanwhile.
BEGIN TRANSACTION READ ONLY
