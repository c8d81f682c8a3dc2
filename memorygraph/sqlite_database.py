"""An import path of memorygraphMCP."""

from memorygraph.compat.api import SQLiteMemoryDatabase as SQLiteMemoryDatabase
