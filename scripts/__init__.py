"""Tools for working on MemoryGraph. They are not installed with it."""
