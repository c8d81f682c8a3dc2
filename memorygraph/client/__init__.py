"""Reaches the service from any process. Starts quickly: it imports no engine and no `mcp`."""
