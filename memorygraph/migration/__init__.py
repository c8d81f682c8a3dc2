"""An import path of memorygraphMCP. The code is in `compat`."""
