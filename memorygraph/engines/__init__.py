"""Adapters for the Cypher engines. Nothing else knows how one differs from another."""
