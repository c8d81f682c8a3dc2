"""Keeps memories and the files that they come from in step.

`importing` brings files into the store and `exporting` writes a project's folder. Both reach the
store through `stored`; the other modules only compare values.
"""
