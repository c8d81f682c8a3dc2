"""Reads JSON: the official memory server's lines, and exports of mcp-memory-service and mem0."""

import json
from collections.abc import Iterator
from typing import Any

from memorygraph.formats.foreign.common import key_of, link, memory
from memorygraph.formats.records import Record

_TEXTS = ("memory", "content", "text")
_OWNERS = ("user_id", "agent_id", "run_id", "actor_id", "role", "expiration_date", "export_source")


def items_in(data: object) -> list[Any] | None:
    """Find the list of records in any of the envelopes."""
    while isinstance(data, dict):
        data = next((data[key] for key in ("memories", "results", "data") if key in data), None)
    return data if isinstance(data, list) else None


def is_graph_item(item: object) -> bool:
    return isinstance(item, dict) and _kind(item) in ("entity", "relation")


def _kind(item: dict[str, Any]) -> str:
    return str(item.get("type")).strip().lower()


def flat_memories(items: list[Any]) -> Iterator[Record]:
    for number, item in enumerate(items, 1):
        item = item if isinstance(item, dict) else {"text": item}
        text = next((item[name] for name in _TEXTS if item.get(name)), None)
        if not isinstance(text, str) or not text.strip():
            yield f"Skipped record {number}: it has no text."
            continue
        metadata = item["metadata"] if isinstance(item.get("metadata"), dict) else {}
        metadata = metadata | {name: item[name] for name in _OWNERS if item.get(name)}
        yield from memory(
            key_of("list", item.get("id") or item.get("content_hash") or text),
            None,
            text,
            kind=item.get("memory_type") or item.get("type"),
            tags=item.get("tags") or item.get("categories"),
            created=item.get("created_at") or item.get("created_at_iso"),
            updated=item.get("updated_at") or item.get("updated_at_iso"),
            context={"additional_metadata": metadata} if metadata else None,
        )


def graph_items(text: str) -> tuple[list[dict[str, Any]], list[str]]:
    """Read one object a line. Concurrent writes have left lines torn, or joined to the next."""
    items, notes, decoder = [], [], json.JSONDecoder(strict=False)
    for number, line in enumerate(text.replace("\r", "\n").replace("\n\n", "\n").split("\n"), 1):
        while line := line.strip(" \t,\ufeff"):
            try:
                item, end = decoder.raw_decode(line)
            except (ValueError, RecursionError):
                item, end = None, len(line)
            if is_graph_item(item):
                items.append(item)
            else:
                notes.append(f"Skipped line {number}: it is damaged, or no entity or relation.")
            line = line[end:]
    return items, notes


def graph(items: list[dict[str, Any]]) -> Iterator[Record]:
    """An entity is a memory, and its observations are the content."""
    kinds: dict[str, object] = {}
    observations: dict[str, dict[str, None]] = {}
    for item in (item for item in items if _kind(item) == "entity"):
        if not (name := str(item.get("name") or "").strip()):
            yield "Skipped an entity: it has no name."
            continue
        facts = item.get("observations") or []
        kinds[name] = item.get("entityType")
        facts = facts if isinstance(facts, list) else [facts]
        observations.setdefault(name, {}).update(dict.fromkeys(map(str, facts)))
    for name, seen in observations.items():
        content = "\n".join(f"- {fact}" for fact in seen)
        yield from memory(key_of("entity", name), name, content, kind=kinds[name])
    for item in (item for item in items if _kind(item) == "relation"):
        source, target = (str(item.get(end) or "").strip() for end in ("from", "to"))
        if absent := [name for name in (source, target) if name not in kinds]:
            yield f"Skipped a relation from {source!r} to {target!r}: {absent[0]!r} is no entity."
        else:
            name = str(item.get("relationType") or "related to")
            yield link(key_of("entity", source), name, key_of("entity", target))
