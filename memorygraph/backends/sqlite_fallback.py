"""memorygraphMCP's name for a store."""

from memorygraph.fronts.api import MemoryGraph


class SQLiteFallbackBackend(MemoryGraph):
    """The graph store that stands for a SQLite file. That file is only ever read."""

    def __init__(self, db_path: str | None = None) -> None:
        super().__init__(sqlite_path=db_path)
