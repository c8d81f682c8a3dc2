"""Migration steps under memorygraphMCP's names."""

from typing import Any

from memorygraph.errors import MemoryGraphError
from memorygraph.fronts.api import MemoryGraph
from memorygraph.models.records import Relationship
from memorygraph.transfer import original_sqlite
from memorygraph.transfer.records import Entry

__all__ = ["migrate_to_bitemporal"]


async def migrate_to_bitemporal(
    backend: MemoryGraph | None = None, dry_run: bool = False
) -> dict[str, Any]:
    """Bring the SQLite store in, with both kinds of time on every link, unless that is done.

    The counts are of what the SQLite file holds. A dry run reads that file and opens no store.
    """
    graph = backend or MemoryGraph()
    report: dict[str, Any] = {
        "success": True,
        "dry_run": dry_run,
        "memories_updated": 0,
        "relationships_updated": 0,
        "indexes_created": 0,
        "errors": [],
    }
    path = graph.settings.sqlite_path
    try:
        for record in original_sqlite.read(path) if path.is_file() else ():
            report["memories_updated"] += isinstance(record, Entry)
            report["relationships_updated"] += isinstance(record, Relationship)
        if not dry_run:
            await graph.connect()
    except MemoryGraphError as error:
        report |= {"success": False, "errors": [error.message]}
    finally:
        if not backend:
            await graph.close()
    return report
