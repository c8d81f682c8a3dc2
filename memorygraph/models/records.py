"""What the store holds: memories, their earlier versions, and links."""

import textwrap
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field

from memorygraph.models.changes import LinkStep, Write
from memorygraph.models.fields import (
    AnyMemoryType,
    AnyRelationshipType,
    Count,
    Instant,
    NormalTags,
    Text,
    Texts,
    Unit,
    now,
)

KEPT = "kept:"

# Empty until the record is stored.
RecordId = Annotated[Text, BeforeValidator(lambda value: "" if value is None else value)]


class MemoryContext(BaseModel):
    """Where a memory comes from, and whose it is."""

    project_path: Text | None = None
    files_involved: Texts = []
    languages: Texts = []
    frameworks: Texts = []
    technologies: Texts = []
    git_commit: Text | None = None
    git_branch: Text | None = None
    # Digests of the code as it was when this was stored: of each file involved, by its path within
    # the project, and of each symbol that the text names there, by `path::symbol`.
    file_digests: dict[str, str] = {}
    working_directory: Text | None = None
    timestamp: Instant = Field(default_factory=now)
    session_id: Text | None = None
    user_id: Text | None = None
    additional_metadata: dict[str, Any] = {}
    tenant_id: Text | None = None
    team_id: Text | None = None
    visibility: Literal["private", "project", "team", "public"] = "project"
    created_by: Text | None = None


class Source(BaseModel):
    """Where an imported or captured memory was read, with a digest of what was read there."""

    kind: Literal["file", "commit", "conversation"]
    # A file's path (within the project, if it lies there), a commit's hash or a conversation's id.
    name: Text
    section: Text | None = None
    digest: str = ""
    # What a file was read as, and the name that the file or the commit gives this memory.
    reader: str = ""
    key: str = ""
    # A digest of each field, and the links that held, when the file was last read or written.
    field_digests: dict[str, str] = {}
    links: list[str] = []
    # When it was found to be no longer in the file.
    gone_at: Instant | None = None
    # Someone has confirmed the memory since it was read.
    is_confirmed: bool = False


class Memory(BaseModel):
    """One thing that was learned. The store sets `project` and `version`.

    From `valid_until` on it is retired: done, no longer true, or expired.
    """

    id: RecordId = ""
    type: AnyMemoryType
    title: str
    content: str
    summary: str | None = None
    tags: NormalTags = []
    context: MemoryContext | None = None
    importance: Unit = 0.5
    confidence: Unit = 0.8
    effectiveness: Unit | None = None
    usage_count: Count = 0
    created_at: Instant = Field(default_factory=now)
    updated_at: Instant = Field(default_factory=now)
    last_accessed: Instant | None = None
    valid_from: Instant = Field(default_factory=lambda known: known.get("created_at") or now())
    version: Annotated[int, Field(ge=0, lt=2**62)] = 1
    updated_by: str | None = None
    project: str | None = None
    valid_until: Instant | None = None
    # With `user`, it holds for its author in every project.
    scope: Literal["project", "user"] = "project"
    pinned: bool = False
    # The commands that it forbids. With None, they are taken from its text.
    forbids: list[str] | None = None
    source: Source | None = None
    # The ids of the memories that were merged into this one.
    merged_ids: list[str] = []

    def differences(self, other: "Memory") -> list[str]:
        """The fields in which two versions differ, but for those that count versions."""
        return [k for k, v in self if v != getattr(other, k) and k not in ("updated_at", "version")]

    def context_or_new(self) -> MemoryContext:
        return self.context or MemoryContext(timestamp=self.created_at)

    def is_retired(self, at: datetime) -> bool:
        return self.valid_until is not None and self.valid_until <= at

    def holds(self, at: datetime) -> bool:
        """Whether it has begun to be true, and is not retired."""
        return self.valid_from <= at and not self.is_retired(at)

    @property
    def is_personal(self) -> bool:
        """Whether it is kept out of all that is meant for a team."""
        return self.scope == "user" or bool(self.context and self.context.visibility == "private")

    @property
    def commit(self) -> str | None:
        """The hash of the commit that it comes from, if it does."""
        return self.source.name if self.source and self.source.kind == "commit" else None

    @property
    def has_derived_title(self) -> bool:
        """Earlier releases also took these marks from the end of a derived title."""
        return self.title.rstrip("#*> \t") == title_from(self.content).rstrip("#*> \t")

    @property
    def own_title(self) -> str:
        """The title, or nothing if it only repeats how the content begins."""
        title = self.title.removesuffix("…")
        return "" if self.content.lstrip("#*> \t").startswith(title) else title


class Version(BaseModel):
    """A memory as it read until an edit replaced it. `changed` names the fields of that edit."""

    memory: Memory
    replaced_at: Instant
    changed: list[str] = []


class RelationshipProperties(BaseModel):
    """A link's weight, context and two kinds of time.

    It holds from `valid_from` up to, and not including, `valid_until`. The store learned of it
    at `recorded_at`. If it was ended later, that happened at `end_recorded_at`, and
    `planned_until` is the `valid_until` that it had before.
    """

    strength: Unit = 0.5
    confidence: Unit = 0.8
    context: str | None = None
    evidence_count: Count = 1
    success_rate: Unit | None = None
    created_at: Instant = Field(default_factory=now)
    last_validated: Instant = Field(default_factory=now)
    validation_count: Count = 0
    counter_evidence_count: Count = 0
    valid_from: Instant = Field(default_factory=now)
    valid_until: Instant | None = None
    recorded_at: Instant = Field(default_factory=now)
    end_recorded_at: Instant | None = None
    planned_until: Instant | None = None
    invalidated_by: str | None = None


class Edge(BaseModel):
    """Which memories a link joins, and how."""

    id: RecordId = ""
    from_memory_id: str
    to_memory_id: str
    type: AnyRelationshipType

    @property
    def ends(self) -> tuple[str, str]:
        """The ids of the two memories."""
        return self.from_memory_id, self.to_memory_id

    def other_end(self, memory_id: str) -> str:
        """The memory that this link joins the given one to."""
        return self.to_memory_id if memory_id == self.from_memory_id else self.from_memory_id


class Relationship(Edge):
    """A typed link from one memory to another."""

    properties: RelationshipProperties = Field(default_factory=RelationshipProperties)
    description: str | None = Field(default=None, exclude=True)
    bidirectional: bool = Field(default=False, exclude=True)


class Step(Edge):
    """As much of a link as a walk through the graph needs."""

    strength: float
    valid_from: str
    # The memory that it supersedes, if any.
    replaced_id: str | None = Field(default=None, exclude=True)


class Change(BaseModel):
    """One atomic write. Each record replaces the one with its id, so applying it twice is safe."""

    memories: list[Memory] = []
    versions: list[Version] = []
    links: list[Relationship] = []
    deleted: list[str] = []
    deleted_links: list[Edge] = []
    # Facts about the store that must outlive its file. Their names begin with `KEPT`.
    settings: dict[str, str] = {}
    # By id, the logged writes that it takes back, or with false does again.
    undone: dict[str, bool] = Field(default={}, exclude=True)
    # The links that it could not bring back yet, and the writes to links that it could not reverse.
    waiting_links: list[Relationship] = Field(default=[], exclude=True)
    waiting_steps: dict[str, LinkStep] = Field(default={}, exclude=True)
    # It is private, so that no request can claim it.
    _fresh_id: str | None = None

    @classmethod
    def adding(cls, memory: Memory) -> "Change":
        """Add a memory whose id has just been drawn, and so need not be looked up."""
        change = cls(memories=[memory])
        change._fresh_id = memory.id
        return change

    @property
    def possibly_stored(self) -> list[str]:
        """The ids of the memories that it may replace, and of those that it deletes."""
        return [*(m.id for m in self.memories if m.id != self._fresh_id), *self.deleted]

    def emptied(self) -> "Change":
        """A change without records, to which altered ones of this change can be added."""
        change = Change()
        change._fresh_id = self._fresh_id
        return change

    @property
    def size(self) -> int:
        """How many memories and links it touches."""
        return len(self.memories) + len(self.links) + len(self.deleted) + len(self.deleted_links)

    def versions_by_memory(self) -> dict[str, list[Version]]:
        """Group the versions by their memory's id."""
        grouped: dict[str, list[Version]] = {}
        for version in self.versions:
            grouped.setdefault(version.memory.id, []).append(version)
        return grouped


class Commit(BaseModel):
    """A change as it was written, with the request that asked for it and that request's answer."""

    sequence: int
    at: Instant
    request_id: str
    answer: str
    change: Change
    # A raw query made this change, which is therefore unknown.
    is_raw: bool = False
    # Its entry in the log of changes, and the records that it deleted, which `undo` brings back.
    logged: Write | None = None
    removed: Change | None = None


def title_from(content: str) -> str:
    """Derive a title from the first line of text."""
    lines = (line.lstrip("#*> \t").rstrip("* \t").strip() for line in content.splitlines())
    first = next((line for line in lines if line and not line.startswith("```")), "Untitled")
    return first if len(first) <= 80 else textwrap.wrap(first[:200], 79)[0] + "…"
