"""Reads JSON: the official memory server's, and that of mcp-memory-service, mem0 and Beads."""

import json
import re
from datetime import datetime
from pathlib import Path
from typing import Any

from memorygraph.importers.building import link, memory
from memorygraph.importers.readers.dates import when
from memorygraph.importers.reading import Item, Reading
from memorygraph.models import Memory, Relationship
from memorygraph.repository import checkouts
from memorygraph.text.digests import key_of

_TEXTS = ("memory", "content", "text")
# Forks of the memory server have other names for a relation's parts.
_FROM = ("from", "from_entity", "fromEntity", "source")
_TO = ("to", "to_entity", "toEntity", "target")
_RELATION_TYPE = ("relationType", "relation_type")
_ENTITY_TYPE = ("entityType", "entity_type")
_CLOSED = ("closed", "tombstone")
_OWNERS = ("user_id", "agent_id", "run_id", "actor_id", "role", "expiration_date", "export_source")


def items_in(data: object) -> list[Any] | None:
    """Find the list of records in any of the envelopes."""
    if isinstance(data, dict) and isinstance(data.get("entities"), list):
        relations = data.get("relations")
        return [*data["entities"], *(relations if isinstance(relations, list) else [])]
    while isinstance(data, dict):
        data = next((data[key] for key in ("memories", "results", "data") if key in data), None)
    return data if isinstance(data, list) else None


def is_graph_item(item: object) -> bool:
    return isinstance(item, dict) and _kind(item) in ("entity", "relation")


def _kind(item: dict[str, Any]) -> str:
    """Some forks leave the `type` out."""
    if _first(item, _FROM) and _first(item, _TO) and _first(item, _RELATION_TYPE):
        return "relation"
    if "name" in item and item.keys() & {"observations", *_ENTITY_TYPE}:
        return "entity"
    return str(item.get("type")).strip().lower()


def _first(item: dict[str, Any], names: tuple[str, ...]) -> str:
    return next((str(item[name]).strip() for name in names if item.get(name)), "")


def has_text(item: object) -> bool:
    return isinstance(item, dict) and bool(_first(item, _TEXTS) or "issue_type" in item)


def _issue(item: dict[str, Any], path: Path, changed: datetime) -> Memory:
    """An issue of the tracker Beads. One that is closed is retired."""
    created, updated = when(item.get("created_at")), when(item.get("updated_at"))
    closed = when(item.get("closed_at")) or updated or created or changed
    texts = (item.get(name) for name in ("description", "design", "notes", "close_reason"))
    root = checkouts.root_of(path)
    return memory(
        key_of("issue", item.get("id") or item["title"]),
        item["title"],
        "\n\n".join(str(text) for text in texts if text),
        kind="problem" if item["issue_type"] == "bug" else "task",
        tags=item.get("labels"),
        created=created or min(closed, changed),
        updated=updated,
        valid_until=closed if item.get("status") in _CLOSED else None,
        context={"project_path": str(root)} if root else None,
    )


def _needs(item: dict[str, Any], issue: Memory) -> list[Relationship]:
    stated = item["dependencies"] if isinstance(item.get("dependencies"), list) else []
    links = []
    for each in (each for each in stated if isinstance(each, dict) and each.get("depends_on_id")):
        name = "DEPENDS_ON" if each.get("type") == "blocks" else str(each.get("type"))
        other = key_of("issue", each["depends_on_id"])
        links.append(link(issue.id, name, other, since=issue.valid_from))
    return links


def flat_memories(items: list[Any], path: Path, reading: Reading) -> None:
    for number, item in enumerate(items, 1):
        item = item if isinstance(item, dict) else {"text": item}
        if "issue_type" in item and item.get("title"):
            issue = _issue(item, path, reading.last_changed(path))
            reading.add(Item(issue, path, "record", has_own_id=True, links=_needs(item, issue)))
            continue
        text = next((item[name] for name in _TEXTS if item.get(name)), None)
        if not isinstance(text, str) or not text.strip():
            reading.notes.append(f"Skipped record {number}: it has no text.")
            continue
        metadata = item["metadata"] if isinstance(item.get("metadata"), dict) else {}
        metadata = metadata | {name: item[name] for name in _OWNERS if item.get(name)}
        read = memory(
            key_of("list", item.get("id") or item.get("content_hash") or text),
            None,
            text,
            kind=item.get("memory_type") or item.get("type"),
            tags=item.get("tags") or item.get("categories"),
            created=when(item.get("created_at") or item.get("created_at_iso")),
            updated=when(item.get("updated_at") or item.get("updated_at_iso")),
            context={"additional_metadata": metadata} if metadata else None,
        )
        reading.add(Item(read, path, "record", has_own_id=True))


def graph_items(text: str) -> tuple[list[dict[str, Any]], list[str]]:
    """Read one object a line. Concurrent writes have left lines torn, or joined to the next."""
    items, notes, decoder = [], [], json.JSONDecoder(strict=False)
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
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


def graph(items: list[dict[str, Any]], path: Path, reading: Reading) -> None:
    """An entity is a memory, and its observations are the content."""
    kinds: dict[str, str] = {}
    observations: dict[str, dict[str, None]] = {}
    for item in (item for item in items if _kind(item) == "entity"):
        if not (name := _first(item, ("name",))):
            reading.notes.append("Skipped an entity: it has no name.")
            continue
        facts = item.get("observations") or []
        kinds[name] = _first(item, _ENTITY_TYPE)
        facts = facts if isinstance(facts, list) else [facts]
        observations.setdefault(name, {}).update(dict.fromkeys(map(_observation, facts)))
    root = checkouts.root_of(path)
    context = {"project_path": str(root)} if root else None
    for name, seen in observations.items():
        content = "\n".join(f"- {fact}" for fact in seen)
        read = memory(key_of("entity", name), name, content, kind=kinds[name], context=context)
        reading.add(Item(read, path, "entity", section=read.title))
    for item in (item for item in items if _kind(item) == "relation"):
        source, target = _first(item, _FROM), _first(item, _TO)
        if absent := [name for name in (source, target) if name not in kinds]:
            reading.notes.append(
                f"Skipped a relation from {source!r} to {target!r}: {absent[0]!r} is no entity."
            )
        else:
            name = _first(item, _RELATION_TYPE) or "related to"
            reading.add_link(link(key_of("entity", source), name, key_of("entity", target)))


def _observation(fact: object) -> str:
    return (_first(fact, _TEXTS) if isinstance(fact, dict) else "") or str(fact)
