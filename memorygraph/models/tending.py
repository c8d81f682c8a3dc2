"""The arguments and answers of the operations with which people tend their memory."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from memorygraph.models import fields
from memorygraph.models.fields import LOOSE_LIST, SHORT_LIST, Count, Id, Instant, Query, Tags, Text
from memorygraph.models.records import Memory
from memorygraph.models.requests import LOWER, Edit, Ids, Limit, MemoryTypes, Path, Request, Scope
from memorygraph.models.results import Named, Result, WithWarnings

State = Literal["current", "retired", "superseded"]
FindingKind = Literal["twin", "rival", "fix", "stale", "secret", "rule"]
Projects = Annotated[list[Path], LOOSE_LIST, SHORT_LIST]


class Selection(Request):
    """Some memories. Every filter that is given must hold."""

    words: Query = Field("", description="Each must be in its text, tags, files or commit's hash")
    projects: Projects = Field([], description="Names, as the list of projects gives them")
    memory_types: MemoryTypes = []
    tags: Tags = Field([], description="Any of these")
    all_tags: Tags = Field([], description="All of these")
    source: Path | None = Field(None, description="file, commit, conversation, none, or a name")
    state: Annotated[State, LOWER] | None = None
    solved: bool | None = Field(None, description="Tasks, problems and errors that are, or are not")
    scope: Scope | None = None
    pinned: bool | None = None
    has_files: bool | None = None
    since: Instant | None = Field(None, description="Stored at or after this time")
    until: Instant | None = Field(None, description="Stored before this time")


class CountMemories(Selection):
    ids: Ids = Field([], description="Any of these whole ids")
    as_of: Instant | None = Field(None, description="The memories and their states at this time")


class ListMemories(CountMemories):
    sort: Literal["created", "valid_from", "updated", "importance", "title"] = "created"
    reverse: bool = False
    limit: Limit = 30
    offset: Count = 0


class Listing(WithWarnings):
    """One page of memories, of `total` in all, with the state of each by its id."""

    memories: list[Memory]
    states: dict[str, State]
    # The ids of its tasks, problems and errors that something solves.
    solved: list[str] = []
    total: int
    offset: int


class Counts(Result):
    """How many of the selected memories have each value, the commonest first."""

    total: int
    projects: dict[str, int]
    types: dict[str, int]
    tags: dict[str, int]
    sources: dict[str, int]
    states: dict[str, int]


class InParts(Selection):
    """A large selection takes several calls. Each goes on `after` the `next` of the one before."""

    is_strict = True

    after: Text = ""


class EditMemories(InParts):
    changes: Edit

    @classmethod
    def refuse_unknown(cls, arguments: Mapping[str, Any]) -> None:
        super().refuse_unknown(arguments)
        if isinstance(changes := arguments.get("changes"), Mapping):
            Edit.refuse_unknown(changes)


class Changed(Result):
    """`refused` counts the memories that only their author, or an admin, may change like this."""

    changed: int = 0
    refused: int = 0
    next: str | None = None


class ListRules(Request):
    project: Path | None = Field(None, description="A path; default the current project; * for all")
    as_of: Instant | None = None


class StandingRule(Result):
    """A rule stops the commands that it `forbids` only if it was stored or confirmed on purpose."""

    memory: Memory
    forbids: list[str]
    is_confirmed: bool
    # By the id of each rule that it is against, how the two disagree.
    conflicts: dict[str, str]


class Rules(WithWarnings):
    """Those that a person gave come first, the latest first."""

    rules: list[StandingRule]


class MergeMemories(Request):
    memory_id: Id
    others: Annotated[Ids, Field(min_length=1)]


class ReviewMemories(Request):
    projects: Projects = []
    here: bool = Field(False, description="Only the caller's project")
    limit: Limit = 100
    with_dismissed: bool = False
    # By memory id, what the caller's checkout says has become of the code that it names.
    changed: dict[Id, Annotated[Text, fields.at_most(1000)]] = {}


class Excerpt(Named):
    """Enough of a memory to judge it by."""

    type: str
    text: str
    valid_from: Instant


class ReviewFinding(Result):
    """Of two twins or rivals the newer comes first, and a fix comes before its problem."""

    kind: FindingKind
    ids: list[str]
    reason: str
    score: float
    memories: list[Excerpt]
    is_dismissed: bool = False


class Review(Result):
    """The likeliest findings, of `total` in all."""

    findings: list[ReviewFinding]
    total: int
    reviewed: int
    # How many of the memories could be compared only by their words.
    without_meaning: int


class DismissFinding(Request):
    ids: Annotated[Ids, Field(min_length=1, max_length=2)]
    kind: FindingKind | None = Field(None, description="Needed only for a secret")
    undo: bool = Field(False, description="Take the dismissal back")


class RedactMemories(Request):
    ids: Annotated[list[Id], LOOSE_LIST, Field(min_length=1), fields.at_most(10_000, "items")]


class ChooseChanges(Request):
    """Every filter that is given must hold."""

    is_strict = True

    changes: Annotated[list[Id], LOOSE_LIST, fields.at_most(10_000, "items")] = Field(
        [], description="Ids from the log"
    )
    conversation: Id | None = None
    memory: Id | None = Field(None, description="The id of a memory, which may be deleted")
    source: Literal["file", "commit", "conversation"] | None = None
    since: Instant | None = None
    until: Instant | None = None


class ListChanges(ChooseChanges):
    limit: Limit = 20
    offset: Count = 0


class Logged(Result):
    """One change. If it is about one memory, that is its `subject`, and an edit has `fields`."""

    id: str
    at: Instant
    operation: str
    user: str | None
    conversation: str | None
    stored: int
    edited: int
    deleted: int
    links: int
    subject: Named | None = None
    fields: list[str] = []
    # What it did, as a sentence.
    summary: str = ""
    is_undone: bool

    @property
    def is_one_link(self) -> bool:
        return self.links == 1 and not (self.stored or self.edited or self.deleted)


class Log(Result):
    """Changes, the latest first."""

    changes: list[Logged]


class Undone(Result):
    """What an undo does. If `is_finished` is false, the `changes` need a further call."""

    changes: list[Logged]
    brought_back: list[Named] = []
    reverted: list[Named] = []
    removed: list[Named] = []
    links: int = 0
    conflicts: list[str] = []
    is_finished: bool = True
