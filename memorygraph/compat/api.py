"""memorygraphMCP's classes. New code uses `memorygraph.MemoryGraph`."""

from memorygraph.interfaces.api import MemoryGraph


class SQLiteMemoryDatabase(MemoryGraph):
    """The API over a backend's store and connection."""

    def __init__(self, backend: MemoryGraph) -> None:
        self.backend = backend
        self.settings = backend.settings
        self._client = backend._client


class SQLiteFallbackBackend(MemoryGraph):
    """The graph store that stands for a SQLite file. That file is only ever read."""

    def __init__(self, db_path: str | None = None) -> None:
        super().__init__(sqlite_path=db_path)


class BackendFactory:
    """Opens the store that the environment names."""

    @staticmethod
    async def create_backend() -> MemoryGraph:
        graph = MemoryGraph()
        await graph.connect()
        return graph
