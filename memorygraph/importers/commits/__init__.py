"""Brings a repository's commits into the store.

`planning` compares what the commits teach with the store, `importing` puts the steps together, and
`following` keeps an imported history up to date.
"""
