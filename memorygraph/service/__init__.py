"""The name by which windows of release 1.0 start the daemon."""
