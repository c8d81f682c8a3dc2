// Make the open transaction durable.
COMMIT
