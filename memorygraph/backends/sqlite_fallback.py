"""An import path of memorygraphMCP."""

from memorygraph.compat.api import SQLiteFallbackBackend as SQLiteFallbackBackend
