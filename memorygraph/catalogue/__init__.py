"""Loads the `cypher/` files, and turns one into the text that an engine runs.

`cypher/README.md` describes how the files are written.
"""

from memorygraph.catalogue.compiling import Statement, statements
from memorygraph.catalogue.loading import ROOT, Query, load, parse
from memorygraph.catalogue.types import VECTOR_SIZE, CatalogueError, Type

__all__ = [
    "ROOT",
    "VECTOR_SIZE",
    "CatalogueError",
    "Query",
    "Statement",
    "Type",
    "load",
    "parse",
    "statements",
]
