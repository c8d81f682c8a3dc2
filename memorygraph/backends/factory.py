"""memorygraphMCP's way to open the configured store."""

from memorygraph.fronts.api import MemoryGraph


class BackendFactory:
    """Opens the store that the environment names."""

    @staticmethod
    async def create_backend() -> MemoryGraph:
        graph = MemoryGraph()
        await graph.connect()
        return graph
