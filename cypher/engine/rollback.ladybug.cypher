// Abandon the open transaction.
ROLLBACK
