"""The Cypher console."""
