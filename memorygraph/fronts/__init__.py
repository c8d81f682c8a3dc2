"""The ways in: MCP, the command line and the Python API."""
