"""memorygraphMCP's import path for its migration steps."""
