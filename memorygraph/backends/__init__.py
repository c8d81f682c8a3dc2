"""memorygraphMCP's import paths for opening a store. New code uses `memorygraph.MemoryGraph`."""
