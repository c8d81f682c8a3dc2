"""HTTP: the REST API, MCP and the explorer, in front of the same daemon as everything else."""
