"""Import paths of memorygraphMCP. The code is in `compat`."""
