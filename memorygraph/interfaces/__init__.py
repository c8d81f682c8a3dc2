"""The ways in: MCP, the command line, HTTP, the shell, hooks and the Python API."""
