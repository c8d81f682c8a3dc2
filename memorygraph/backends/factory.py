"""An import path of memorygraphMCP."""

from memorygraph.compat.api import BackendFactory as BackendFactory
