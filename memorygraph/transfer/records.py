"""What every reader yields, and how that becomes batches for the service."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, NamedTuple

from memorygraph import projects
from memorygraph.models.fields import MAX_NESTING, UNSTORABLE
from memorygraph.models.records import Change, Memory, Relationship, Version
from memorygraph.models.requests import ImportRecords

BATCH_RECORDS = 500
BATCH_CHARACTERS = 2_000_000
_TIMES = {
    "created_at",
    "updated_at",
    "last_accessed",
    "timestamp",
    "last_validated",
    "valid_from",
    "valid_until",
    "recorded_at",
}


class Entry(NamedTuple):
    """A memory with its earlier versions."""

    memory: Memory
    versions: Sequence[Version] = ()


# Memories come before the links between them. A string is a note for the user.
Record = Entry | Relationship | str


def batches(records: Iterable[Record], notes: list[str]) -> Iterator[ImportRecords]:
    """Group records into requests, and collect the notes."""
    batch, size = ImportRecords(records=Change()), 0
    seen: set[str] = set()
    for record in records:
        if isinstance(record, str):
            notes.append(record)
        elif isinstance(record, Relationship):
            batch.records.links.append(record)
            size += len(record.properties.context or "")
        elif record.memory.id in seen:
            notes.append(f"Skipped memory {record.memory.id}: an earlier record has the same id.")
        else:
            seen.add(record.memory.id)
            size += _add(batch, record)
        count = len(batch.records.memories) + len(batch.records.links)
        if count >= BATCH_RECORDS or size >= BATCH_CHARACTERS:
            yield batch
            batch, size = ImportRecords(records=Change()), 0
    if batch.records.memories or batch.records.links:
        yield batch


def overwritten_fields(stored: Memory, given: Memory, names: list[str] | None) -> dict[str, object]:
    """The fields that an imported record sets. What its file left out stays as it is stored."""
    if names is None:
        return dict(given)
    fields = {name: value for name, value in given if name in names}
    if "context" in fields and stored.context and given.context:
        inner = {name: value for name, value in given.context if f"context.{name}" in names}
        fields["context"] = stored.context.model_copy(update=inner)
        if "project_path" in inner and inner["project_path"] != stored.context.project_path:
            fields["project"] = given.project
    elif "context" in fields:
        fields["project"] = given.project
    return fields


def storable(value: Any, depth: int = 0) -> Any:
    """Replace the characters that no engine can keep."""
    if depth > MAX_NESTING - 8:
        raise ValueError(f"it is nested more than {MAX_NESTING - 8} levels deep")
    if isinstance(value, str):
        return UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, list):
        return [storable(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {storable(key): storable(item, depth + 1) for key, item in value.items()}
    return value


def as_original_meant(fields: dict[str, Any]) -> dict[str, Any]:
    """Drop nulls, and read times as memorygraphMCP wrote them: without an offset, in UTC."""
    return {k: _utc(v) if k in _TIMES else v for k, v in fields.items() if v is not None}


def _utc(value: object) -> object:
    try:
        if isinstance(value, int | float):
            return datetime.fromtimestamp(value / 1000 if value > 1e11 else value, UTC)
        parsed = datetime.fromisoformat(str(value))
    except (ValueError, OverflowError, OSError):
        return value
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def _add(batch: ImportRecords, entry: Entry) -> int:
    memory, context = entry.memory, entry.memory.context
    inner = [f"context.{name}" for name in context.model_fields_set] if context else []
    batch.given_fields[memory.id] = [*memory.model_fields_set, *inner]
    if "project" not in memory.model_fields_set and context and context.project_path:
        memory.project = _project(context.project_path)
    batch.records.memories.append(memory)
    batch.records.versions += entry.versions
    return len(memory.content) + sum(len(version.memory.content) for version in entry.versions)


@lru_cache(maxsize=1000)
def _project(path: str) -> str:
    return projects.identify(path)[0]
