"""What the operations answer, before a front turns it into text or into its own types."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from memorygraph.models.access import Key
from memorygraph.models.fields import Instant
from memorygraph.models.records import Memory, Relationship, Step, Version


class Result(BaseModel):
    """The base of all answers."""

    model_config = ConfigDict(defer_build=True)

    def shown(self) -> Iterator[Memory]:
        """The memories that it presents."""
        for _, value in self:
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, Memory):
                    yield item
                elif isinstance(item, Result):
                    yield from item.shown()


class Named(Result):
    """Just enough of a memory to mention it."""

    id: str
    title: str


class Near(Named):
    """A memory that a new one may repeat, contradict or solve, or be solved by."""

    kind: Literal["twin", "rival", "problem", "fix"] = "twin"
    # How two rules disagree.
    reason: str = ""


class Written(Result):
    """A committed write. `changed` is false if the store already held it."""

    id: str
    changed: bool = True
    created_links: list[str] = []
    ended_links: list[str] = []
    similar: list[Near] = []
    # The fields that were dropped or derived anew, because they described the earlier content.
    outdated: list[str] = []
    # The words of the title that the new content no longer has.
    left_in_title: list[str] = []
    # The commands that it will stop.
    forbids: list[str] = []
    redacted: list[str] = []


class Linked(Result):
    """Titles, by memory id, for the ends of the links in an answer."""

    titles: dict[str, str] = {}


class WithWarnings(Result):
    """What must be said beside the memories of an answer, by their ids."""

    # Since when it is retired.
    retired: dict[str, Instant] = {}
    # Its project, if that is not the caller's.
    elsewhere: dict[str, str] = {}
    # The caller's own daemon fills these in: the branch that it was stored on, if that is not
    # merged into the caller's, what has become of the code that it names, and whether it comes
    # from a commit that the caller's branch lacks.
    unmerged: dict[str, str] = {}
    stale: dict[str, str] = {}
    lacking: list[str] = []


class Detail(Linked, WithWarnings):
    """One memory in full."""

    memory: Memory
    links: list[Relationship] = []
    ended_links: list[Relationship] = []
    versions: list[Version] = []
    # The commands that it forbids, as they were given or as its text names them.
    forbids: list[str] = []


class Hit(Result):
    """A memory that was found. `parts` add up to `score`; `chain` is the graph around it."""

    memory: Memory
    score: float = 0
    parts: dict[str, float] = {}
    match: Literal["high", "medium", "low"] | None = None
    snippet: str = ""
    chain: list[Step] = []
    link_count: int = 0
    replaced_by: str | None = None


class Story(WithWarnings):
    """The memories behind some code, oldest first, of a `total` that could be told."""

    # The lines that it is about, where a reply has to say so.
    subject: str = ""
    memories: list[Memory] = []
    total: int = 0
    links: list[Step] = []
    # By id, the memories at the ends of the links.
    ends: dict[str, Memory] = {}


class Hits(Linked, WithWarnings):
    """One page of hits, of `total` in all."""

    hits: list[Hit]
    total: int
    offset: int = 0
    corrections: dict[str, str] = {}
    # The caller chose no number of hits, so a reply in words may leave the weak ones out.
    may_be_trimmed: bool = False
    # The question is a long text, such as a bug report, which many memories match in part.
    is_for_a_report: bool = False
    # By path, how strongly the best memories point to a file.
    votes: dict[str, float] = {}
    # The caller's own daemon fills these in: where in the checkout to look, why the lines that were
    # asked about are as they are, and why that could not be told.
    likely_files: list[str] = []
    stories: list[Story] = []
    notices: list[str] = []


class Note(Result):
    """A memory to tell unasked, the part of its text that matters, and what it is a fix for."""

    memory: Memory
    text: str
    solves: Named | None = None


class Notes(WithWarnings):
    """The most relevant first."""

    notes: list[Note]

    def add(self, other: "Notes") -> None:
        """Take in the notes of another project."""
        known = {note.memory.id for note in self.notes}
        self.notes += [note for note in other.notes if note.memory.id not in known]
        self.unmerged |= other.unmerged
        self.stale |= other.stale
        self.lacking += other.lacking


class Neighbour(Result):
    """A memory reached in `depth` hops, with the links of the last hop, strongest first."""

    memory: Memory
    links: list[Relationship]
    depth: int


class Related(Linked, WithWarnings):
    """One page of neighbours, of `total` in all."""

    neighbours: list[Neighbour]
    total: int
    offset: int


class Links(Linked):
    """Links, in the order asked for."""

    links: list[Relationship]


class Changes(Linked):
    """The links that were recorded, and those whose end was recorded, since some time."""

    new_relationships: list[Relationship]
    invalidated_relationships: list[Relationship]


class Activity(Changes, WithWarnings):
    """What is open and what changed. The lists are cut to their newest, and the counts whole."""

    since: Instant
    days: int
    project: str | None
    total_count: int
    memories_by_type: dict[str, int]
    recent_memories: list[Memory]
    unresolved_count: int
    unresolved_problems: list[Memory]
    older_problems: list[Memory]
    decisions: list[Memory]
    edited_memories: list[Memory]
    pinned: list[Memory] = []
    open_tasks: list[Memory] = []
    open_task_count: int = 0


class Briefing(WithWarnings):
    """What a conversation should begin with. Each list is cut to its newest entries."""

    project: str | None
    size: int | None = None
    pinned: list[Memory] = []
    rules: list[Memory] = []
    preferences: list[Memory] = []
    tasks: list[Memory] = []
    decisions: list[Memory]
    problems: list[Memory]
    news: list[Memory]
    counts: dict[str, int]

    def without(self, ids: set[str]) -> "Briefing":
        rest = self.model_copy(update={"counts": dict(self.counts)})
        for name, memories in self:
            if isinstance(memories, list):
                kept = [memory for memory in memories if memory.id not in ids]
                setattr(rest, name, kept)
                if name in rest.counts:
                    rest.counts[name] -= len(memories) - len(kept)
        return rest


class Statistics(Result):
    """Totals for the whole store."""

    memory_count: int
    memories_by_type: dict[str, int]
    relationship_count: int
    ended_relationship_count: int
    average_importance: float
    average_confidence: float

    def as_original(self) -> dict[str, Any]:
        """The same in memorygraphMCP's shape."""
        return {
            "total_memories": {"count": self.memory_count},
            "memories_by_type": self.memories_by_type,
            "total_relationships": {"count": self.relationship_count},
            "avg_importance": {"avg_importance": self.average_importance},
            "avg_confidence": {"avg_confidence": self.average_confidence},
        }


class Imported(Result):
    """What an import did. `skipped` holds a reason for each record that was left out."""

    added_memories: int = 0
    updated_memories: int = 0
    unchanged_memories: int = 0
    added_relationships: int = 0
    updated_relationships: int = 0
    unchanged_relationships: int = 0
    skipped: list[str] = []

    def add(self, other: "Imported") -> None:
        """Count another batch in."""
        for name in Imported.model_fields:
            setattr(self, name, getattr(self, name) + getattr(other, name))


class Indexed(Result):
    """How many memories the search index has yet to take in."""

    remaining: int


class Table(Result):
    """The answer to a Cypher query. `is_cut` tells that it has further rows."""

    columns: list[str]
    rows: list[list[Any]]
    is_cut: bool = False
    notes: list[str] = []
    seconds: float = 0


class Keys(Result):
    """API keys, without their secrets."""

    keys: list[Key]


class Event(Result):
    """What someone did to one memory or link, its `subject`, or was refused."""

    id: str
    at: str
    operation: str
    outcome: str
    subject: str | None = None
    tenant: str | None = None
    actor: str | None = None


class Events(Result):
    """Events in order. Later ones come after the `cursor`."""

    events: list[Event]
    cursor: str


class Saved(Result):
    """A file that was written."""

    path: str


class Restored(Result):
    """What the store held at a time and had lost since."""

    at: Instant
    memories: list[Named]
    relationships: int


class Finding(Result):
    """The state of one part. With a `fix`, something is wrong."""

    part: str
    state: str
    fix: str = ""


class Checked(Result):
    """What the doctor found."""

    findings: list[Finding]


class Health(Result):
    """The state of the store and of its daemon."""

    backend_type: str
    dialect: str
    version: str
    db_path: str = ""
    database_size_bytes: int = 0
    statistics: Statistics
    daemon_pid: int = 0
    embeddings: str
    embedding_model: str | None
    pending_embeddings: int = 0
    unpushed_changes: int | None = None
    notices: list[str] = []


class PaginatedResult(Result):
    """One page of a search, as the Python API gives it."""

    results: list[Memory]
    total_count: int
    limit: int
    offset: int
    has_more: bool
    next_offset: int | None = None
