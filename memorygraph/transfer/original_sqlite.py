"""Reads memorygraphMCP's SQLite store, whole: also the rows that it hides or cannot read."""

import json
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

import pydantic

from memorygraph.errors import ValidationError
from memorygraph.models import kinds
from memorygraph.models.records import Memory, MemoryContext, Relationship, RelationshipProperties
from memorygraph.transfer.records import Entry, Record, as_original_meant, storable

SIGNATURE = b"SQLite format 3\0"
# Ending a link changed only these columns, so they outrank the same names in its JSON.
_TEMPORAL_COLUMNS = ("valid_from", "valid_until", "recorded_at", "invalidated_by")
_JSON_FIELDS = ("files_involved", "languages", "frameworks", "technologies", "additional_metadata")

Model = TypeVar("Model", bound=pydantic.BaseModel)


def read(path: Path) -> Iterator[Record]:
    """Yield every memory, then every link."""
    try:
        # SQLite may write even to read, to finish a journal, so it gets a copy.
        with tempfile.TemporaryDirectory(prefix="memorygraph-") as folder:
            for suffix in ("", "-journal", "-wal"):
                if not suffix or Path(f"{path}{suffix}").exists():
                    shutil.copyfile(f"{path}{suffix}", Path(folder, f"copy{suffix}"))
            with closing(sqlite3.connect(Path(folder, "copy"))) as connection:
                yield from _records(connection)
    except (OSError, sqlite3.Error) as error:
        raise ValidationError(f"Cannot read the SQLite store {path}: {error}.") from None


def _records(connection: sqlite3.Connection) -> Iterator[Record]:
    connection.row_factory = sqlite3.Row
    connection.text_factory = lambda raw: raw.decode(errors="replace")
    tables = {row["name"] for row in connection.execute("SELECT name FROM sqlite_master")}
    if tables and "nodes" not in tables:
        raise sqlite3.DatabaseError("it has no `nodes` table, so memorygraphMCP did not write it")
    for table, convert in (("nodes", _memory), ("relationships", _link)):
        for row in (
            connection.execute(f"SELECT * FROM {table} ORDER BY rowid") if table in tables else ()
        ):
            notes: list[str] = []
            try:
                yield convert(storable(dict(row)), notes)
            except (ValueError, KeyError) as error:
                notes.append(f"Skipped: {' '.join(str(error).split())[:200]}")
            yield from (f"{table} row {row['id']}: {note}" for note in notes)


def _memory(row: dict[str, Any], notes: list[str]) -> Entry:
    if row.get("label", "Memory") != "Memory":
        raise ValueError(f"it is a {row['label']} node, not a memory.")
    # Its Turso backend used columns in place of the JSON, in a file at the same path.
    flat = _object(row["properties"]) if "properties" in row else row
    if flat is None:
        notes.append("its JSON is damaged, and was kept as the content.")
        flat = {"title": "Damaged record", "content": str(row["properties"])}
    context = _object(flat.get("context")) or {}
    context |= {k.removeprefix("context_"): v for k, v in flat.items() if k.startswith("context_")}
    for name in context.keys() & _JSON_FIELDS:
        context[name] = _decoded(context[name])
    fields = {name: row.get(name) for name in ("created_at", "updated_at")} | as_original_meant(
        flat
    )
    fields |= {
        "id": row["id"],
        "context": _salvage(MemoryContext, context, {}, notes) if context else None,
    }
    fields |= {name: str(fields.get(name, "")) for name in ("title", "content")}
    return Entry(_salvage(Memory, fields, {"type": kinds.MemoryType.GENERAL}, notes))


def _link(row: dict[str, Any], notes: list[str]) -> Relationship:
    flat = (_object(row["properties"]) or {}) if "properties" in row else row
    created = flat.get("created_at") or row.get("created_at")
    facts = dict.fromkeys(("created_at", "last_validated", "valid_from", "recorded_at"), created)
    facts |= as_original_meant(flat) | as_original_meant({k: row.get(k) for k in _TEMPORAL_COLUMNS})
    if isinstance(facts.get("context"), dict):
        facts["context"] = json.dumps(facts["context"])
    properties = _salvage(RelationshipProperties, facts, {}, notes)
    # It could only end a link as of the present moment.
    properties.end_recorded_at = properties.valid_until
    spelling = str(row.get("rel_type") or row.get("type"))
    ends = [row["from_id"], row["to_id"]][:: -1 if kinds.is_reversed(spelling) else 1]
    fields = {"id": row["id"], "from_memory_id": ends[0], "to_memory_id": ends[1], "type": spelling}
    fallbacks = {"type": kinds.RelationshipType.RELATED_TO}
    return _salvage(Relationship, fields | {"properties": properties}, fallbacks, notes)


def _salvage(
    model: type[Model], fields: dict[str, Any], fallbacks: dict[str, Any], notes: list[str]
) -> Model:
    """Build a record, with the default in place of each value that cannot be read."""
    fields = as_original_meant(fields)
    try:
        return model.model_validate(fallbacks | fields)
    except pydantic.ValidationError as error:
        wrong = {str(found["loc"][0]) for found in error.errors()} & fields.keys()
    notes += [
        f"its {name}, {str(fields[name])[:100]!r}, is not valid; the default was used."
        for name in sorted(wrong)
    ]
    return model.model_validate(fallbacks | {k: v for k, v in fields.items() if k not in wrong})


def _decoded(value: object) -> object:
    try:
        return storable(json.loads(value)) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value


def _object(value: object) -> dict[str, Any] | None:
    decoded = _decoded(value)
    return decoded if isinstance(decoded, dict) else None
