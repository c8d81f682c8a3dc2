"""Writes a new file in memorygraphMCP's SQLite layout, for people who go back to it.

What that layout cannot hold rides along in JSON keys that the original ignores.
"""

import json
import sqlite3
from typing import Any

from memorygraph.formats import json_format
from memorygraph.formats.original_sqlite import TEMPORAL_COLUMNS
from memorygraph.models.records import Change, Memory, Version

_NOW = "TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP"
_TABLES = f"""
CREATE TABLE IF NOT EXISTS nodes (
    id TEXT PRIMARY KEY, label TEXT NOT NULL, properties TEXT NOT NULL,
    created_at {_NOW}, updated_at {_NOW});
CREATE TABLE IF NOT EXISTS relationships (
    id TEXT PRIMARY KEY, from_id TEXT NOT NULL, to_id TEXT NOT NULL, rel_type TEXT NOT NULL,
    properties TEXT NOT NULL, valid_from {_NOW}, valid_until TIMESTAMP, recorded_at {_NOW},
    invalidated_by TEXT, created_at {_NOW});
"""


def apply(connection: sqlite3.Connection, change: Change) -> None:
    """Write one batch."""
    connection.executescript(_TABLES)
    versions = change.versions_by_memory()
    with connection:
        for memory in change.memories:
            connection.execute(
                "REPLACE INTO nodes (id, label, properties) VALUES (?, 'Memory', ?)",
                (memory.id, json.dumps(_flat(memory, versions.get(memory.id, [])))),
            )
        for link in change.links:
            facts = link.properties.model_dump(mode="json") | {"id": link.id}
            times = [facts[name] for name in TEMPORAL_COLUMNS]
            connection.execute(
                "REPLACE INTO relationships VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, CURRENT_TIMESTAMP)",
                (link.id, *link.ends, str(link.type), json.dumps(facts), *times),
            )
        connection.executemany("DELETE FROM nodes WHERE id = ?", zip(change.deleted))
        gone = [(link.id,) for link in change.deleted_links]
        connection.executemany("DELETE FROM relationships WHERE id = ?", gone)


def _flat(memory: Memory, versions: list[Version]) -> dict[str, Any]:
    flat = json_format.from_memory(memory, versions)
    for name, value in flat.pop("context", {}).items():
        flat[f"context_{name}"] = json.dumps(value) if isinstance(value, dict) else value
    return {name: value for name, value in flat.items() if value is not None}
