"""The background process that owns a store and runs the operations on it."""
