"""Development tools: the demo, the benchmarks, and the servers that tests start."""
