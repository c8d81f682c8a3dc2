"""Converts between records and the properties of nodes and relationships."""

import json
from typing import Any

from memorygraph.engines.base import Row
from memorygraph.models.records import (
    Memory,
    MemoryContext,
    Relationship,
    RelationshipProperties,
    Version,
)
from memorygraph.text import link_context

# The whole context is kept as JSON. These fields are also properties, for queries to filter on.
_FROM_CONTEXT = (
    "project_path",
    "files_involved",
    "languages",
    "frameworks",
    "tenant_id",
    "team_id",
    "created_by",
    "visibility",
)
# No query looks at these fields of a link, so they share one JSON property.
_LINK_DETAILS = {
    "evidence_count",
    "success_rate",
    "created_at",
    "last_validated",
    "validation_count",
    "counter_evidence_count",
}
_LINK_COLUMNS = RelationshipProperties.model_fields.keys() - _LINK_DETAILS
_NO_CONTEXT = MemoryContext()


def from_memory(memory: Memory) -> Row:
    context = memory.context or _NO_CONTEXT
    return {
        **dict(memory),
        **{name: getattr(context, name) for name in _FROM_CONTEXT},
        "context": memory.context and memory.context.model_dump_json(exclude_none=True),
    }


def to_memory(node: Row) -> Memory:
    fields = _present(node)
    if "context" in fields:
        fields["context"] = json.loads(fields["context"])
    return Memory.model_validate(fields)


def from_version(version: Version) -> Row:
    memory = version.memory
    return {
        "id": f"{memory.id}#{memory.version}",
        "memory_id": memory.id,
        "version": memory.version,
        "title": memory.title,
        "content": memory.content,
        "replaced_at": version.replaced_at,
        "details": memory.model_dump_json(exclude={"title", "content"}, exclude_none=True),
    }


def to_version(node: Row) -> Version:
    fields = json.loads(node["details"]) | {"title": node["title"], "content": node["content"]}
    return Version(memory=Memory.model_validate(fields), replaced_at=node["replaced_at"])


def from_link(link: Relationship) -> Row:
    return {
        "id": link.id,
        "from_id": link.from_memory_id,
        "to_id": link.to_memory_id,
        "facets": link_context.facets(link.properties.context),
        "details": link.properties.model_dump_json(include=_LINK_DETAILS),
        **{name: getattr(link.properties, name) for name in _LINK_COLUMNS},
    }


def to_link(row: Row) -> Relationship:
    """Read a row with the columns `r` and `type`."""
    edge = _present(row["r"])
    return Relationship(
        id=edge["id"],
        from_memory_id=edge["from_id"],
        to_memory_id=edge["to_id"],
        type=row["type"],
        properties=RelationshipProperties.model_validate(edge | json.loads(edge["details"])),
    )


def _present(properties: Row) -> dict[str, Any]:
    return {name: value for name, value in properties.items() if value is not None}
