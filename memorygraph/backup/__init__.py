"""The safety copy of an embedded store: snapshots, a journal, and what rebuilds from them."""
