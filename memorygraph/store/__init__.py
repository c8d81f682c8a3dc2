"""Persistence: binds the `cypher/` catalogue to an engine."""
