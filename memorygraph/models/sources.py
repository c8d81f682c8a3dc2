"""What passes between an import and the store, and what an import reports."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field

from memorygraph.models.commands import ApplyChange
from memorygraph.models.fields import Count, now
from memorygraph.models.ledgers import Ledger, LedgerKind
from memorygraph.models.records import Memory, Relationship, Source
from memorygraph.models.requests import Request
from memorygraph.models.results import Imported, Result

# In `WriteSources`, the version of a memory that is not stored yet.
NEW = 0


Parts = Annotated[list[Annotated[str, Field(pattern=r"^[0-9a-f]{2}$")]], Field(max_length=256)]


class ReadLedger(Request):
    projects: list[str]
    kind: LedgerKind = "file"
    # Of a ledger of commits, the parts to read. Commits of other parts may be missing.
    parts: Parts = []


class StoredLedger(Result):
    ledger: Ledger


class ListSources(Request):
    """Without projects, it asks for the memories that have none."""

    projects: list[str]
    # Also the memories that come from no file.
    everything: bool = False
    limit: Count | None = None


class SourceIds(Result):
    ids: list[str]


class ListCommits(Request):
    """All of them, or those that have one of the `keys`, or else that list one of the `files`.

    A key is a commit's key, the digest of its changes or the beginning of its hash.
    """

    projects: list[str]
    keys: list[str] = []
    files: list[str] = []
    limit: Count | None = None


class StoredCommit(BaseModel):
    id: str
    source: Source


class StoredCommits(Result):
    commits: list[StoredCommit]


class ReadSources(Request):
    ids: list[str]


class Sourced(Result):
    """Stored memories, by the id that was asked for, and the links that leave them."""

    memories: dict[str, Memory] = {}
    links: list[Relationship] = []
    # By memory id, how an edited memory with no source read at first.
    first_versions: dict[str, Memory] = {}


class WriteSources(ApplyChange):
    """Each memory carries the version that it had when it was read, or `NEW`."""

    projects: list[str] = []
    ledger: Ledger | None = None
    kind: LedgerKind = "file"
    # The parts of the ledger that were read.
    parts: Parts = []


Outcome = Literal["added", "updated", "unchanged", "conflict", "retired", "deleted", "read"]


class Line(BaseModel):
    """What one record was read as, and what became of it."""

    title: str
    kind: str
    state: str
    date: str
    file: str
    outcome: Outcome

    @classmethod
    def of(
        cls, memory: Memory, file: str, outcome: Outcome, kind: str = "", state: str = ""
    ) -> Self:
        """The kind and the state are the memory's own, unless its file says more."""
        is_retired = memory.valid_until and memory.valid_until <= now()
        return cls(
            title=memory.title,
            kind=kind or memory.type,
            state=state or ("retired" if is_retired else "current"),
            date=memory.valid_from.date().isoformat(),
            file=file,
            outcome=outcome,
        )


class ImportReport(Imported):
    """`refused` names each file that must be mended. `passed_over` lists files by reason."""

    retired_memories: int = 0
    # How many of the added memories belong to no project.
    without_project: int = 0
    read: list[Line] = []
    conflicts: list[str] = []
    refused: list[str] = []
    passed_over: dict[str, list[str]] = {}

    def add(self, other: Imported) -> None:
        """Count another part in."""
        super().add(other)
        if isinstance(other, ImportReport):
            self.retired_memories += other.retired_memories
            self.without_project += other.without_project
            self.read += other.read
            self.conflicts += other.conflicts
            self.refused += other.refused
            for reason, files in other.passed_over.items():
                self.passed_over[reason] = [*self.passed_over.get(reason, []), *files]


class HistoryReport(ImportReport):
    """`commits` were read. `left_out` counts, by kind, those that teach nothing."""

    commits: int = 0
    left_out: dict[str, int] = {}
    # Commits whose memories were deleted since an earlier import.
    deleted: int = 0
    is_shallow: bool = False


class ConversationsReport(ImportReport):
    """`conversations` were read. Their `unknown_rows` were passed over."""

    conversations: int = 0
    unknown_rows: int = 0
    # What an earlier import or capture has dealt with, whether or not it is still stored.
    seen_before: int = 0


class ExportReport(BaseModel):
    """What an export did. All but the first two are about a shared folder."""

    memories: int = 0
    relationships: int = 0
    written: list[str] = []
    removed: list[str] = []
    # Files that have changed since they were last imported, and were left as they are.
    not_imported: list[str] = []
    refused: list[str] = []
    # By reason, how many of the project's memories stay out of the folder.
    left_out: dict[str, int] = {}
