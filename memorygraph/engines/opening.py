"""Opens the engine that a location names."""

from memorygraph.engines.base import Engine
from memorygraph.locations import Location


def connect(location: Location, *, read_only: bool = False) -> Engine:
    """Only the adapter that is needed is imported, since the others' libraries are extras."""
    if location.engine in ("ladybugdb", "turso"):
        from memorygraph.engines.ladybug import Ladybug

        return Ladybug(location.file, read_only=read_only)
    if location.engine in ("neo4j", "memgraph"):
        from memorygraph.engines.bolt import Bolt

        return Bolt(location)
    from memorygraph.engines.falkor import Falkor

    return Falkor(location)
