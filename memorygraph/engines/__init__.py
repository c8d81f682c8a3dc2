"""Adapters for the Cypher engines. Nothing else knows an engine by name."""
