"""memorygraphMCP's name for the API. New code uses `memorygraph.MemoryGraph`."""

from memorygraph.fronts.api import MemoryGraph


class SQLiteMemoryDatabase(MemoryGraph):
    """The API over a backend's store and connection."""

    def __init__(self, backend: MemoryGraph) -> None:
        self.backend = backend
        self.settings = backend.settings
        self._client = backend._client
