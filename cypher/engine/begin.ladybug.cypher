// Start a transaction.
BEGIN TRANSACTION
