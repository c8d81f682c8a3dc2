"""An import path of memorygraphMCP."""

from memorygraph.compat.migrations import *  # noqa: F403
