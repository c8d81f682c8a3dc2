"""A smoke test of the main commands with Python for Windows, under Wine."""
