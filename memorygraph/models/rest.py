"""What the REST API sends and takes. The SDK's models are generated from this file."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, field_validator


class Memory(BaseModel):
    """One thing that was learned."""

    id: str
    type: str
    title: str
    content: str
    created_at: datetime
    updated_at: datetime
    summary: str | None = None
    tags: list[str] = []
    importance: float = 0.5
    confidence: float = 0.8
    context: dict[str, Any] | None = None
    project: str | None = None
    valid_from: datetime | None = None
    valid_until: datetime | None = None
    version: int = 1
    scope: str = "project"
    pinned: bool = False
    forbids: list[str] | None = None
    source: dict[str, Any] | None = None
    merged_ids: list[str] = []
    # These are set on what a search has found.
    score: float | None = None
    match: str | None = None
    replaced_by: str | None = None

    @field_validator("context")
    @classmethod
    def _with_own_keys(cls, context: dict[str, Any] | None) -> dict[str, Any] | None:
        """Keys that the store has no field for read back where they were given."""
        return context and {**context.get("additional_metadata", {}), **context}


class Relationship(BaseModel):
    """A link. It holds from `valid_from` up to `valid_until`."""

    id: str
    from_memory_id: str
    to_memory_id: str
    relationship_type: str
    created_at: datetime
    strength: float = 0.5
    confidence: float = 0.8
    context: str | None = None
    valid_from: datetime | None = None
    valid_until: datetime | None = None
    recorded_at: datetime | None = None
    invalidated_by: str | None = None


class Relationships(BaseModel):
    """Links, in the order asked for."""

    relationships: list[Relationship]


class RelatedMemory(BaseModel):
    """A memory that is `depth` links away, with the last of them."""

    memory: Memory
    relationship_type: str
    strength: float
    depth: int
    relationship: Relationship | None = None


class Related(BaseModel):
    """One page of related memories, of `total` in all."""

    related: list[RelatedMemory]
    total: int = 0


class SearchResult(BaseModel):
    """One page of memories, of `total` in all."""

    memories: list[Memory]
    total: int = 0
    offset: int = 0
    limit: int = 20


class Listing(BaseModel):
    """One page of a list. `states` says by id which are current, retired or superseded."""

    memories: list[Memory]
    states: dict[str, str]
    solved: list[str] = []
    total: int
    offset: int


class History(BaseModel):
    """A memory with its earlier versions, oldest first, and every link that it has had."""

    memory: Memory
    versions: list[Memory]
    relationships: list[Relationship]


class MemoryCreate(BaseModel):
    """A memory to store."""

    type: str
    title: str
    content: str
    summary: str | None = None
    tags: list[str] = []
    importance: float = 0.5
    context: dict[str, Any] | None = None
    valid_until: datetime | None = None
    scope: str = "project"
    pinned: bool = False
    forbids: list[str] | None = None


class MemoryUpdate(BaseModel):
    """The fields to change."""

    title: str | None = None
    content: str | None = None
    summary: str | None = None
    tags: list[str] | None = None
    importance: float | None = None
    type: str | None = None
    context: dict[str, Any] | None = None
    valid_until: datetime | None = None
    scope: str | None = None
    pinned: bool | None = None
    forbids: list[str] | None = None
    version: int | None = None


class RelationshipCreate(BaseModel):
    """A link to make."""

    from_memory_id: str
    to_memory_id: str
    relationship_type: str
    strength: float = 0.5
    confidence: float = 0.8
    context: str | None = None
