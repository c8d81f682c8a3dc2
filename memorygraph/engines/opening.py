"""Opens the engine that a location names."""

from memorygraph.engines.base import Engine, require
from memorygraph.locations import Location


def check_installed(location: Location) -> None:
    """Refuse an embedded engine that could not be started here. This creates nothing."""
    if location.engine == "falkordblite":
        from memorygraph.engines import falkor_lite

        require("falkordb", location.engine)
        falkor_lite.programs()
    else:
        from memorygraph.engines import ladybug_reader

        ladybug_reader.library()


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
