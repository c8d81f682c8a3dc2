"""What programs written for memorygraphMCP expect to find."""
