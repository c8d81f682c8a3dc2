"""The arguments of every operation. Tool schemas are generated from these classes."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

import pydantic
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

from memorygraph.errors import ValidationError
from memorygraph.models import fields, kinds
from memorygraph.models.fields import (
    LOOSE_LIST,
    SHORT_LIST,
    AnyMemoryType,
    AnyRelationshipType,
    Content,
    Count,
    Id,
    Instant,
    LinkContext,
    Query,
    Summary,
    Tags,
    Text,
    Title,
    Unit,
)
from memorygraph.models.records import Memory, MemoryContext, RelationshipProperties


def _keep_unknown_keys(value: object) -> object:
    """Move the keys that a context has no field for into its `additional_metadata`."""
    value = fields.from_json(value)
    if not isinstance(value, dict):
        return value
    known = {k: v for k, v in value.items() if k in MemoryContext.model_fields and v is not None}
    extra = {k: v for k, v in value.items() if k not in MemoryContext.model_fields}
    metadata = fields.from_json(known.get("additional_metadata", {}))
    return known | {
        "additional_metadata": extra | metadata if isinstance(metadata, dict) else metadata
    }


def _known_link_type(name: str) -> str:
    kinds.relationship_type(name)
    return name


Context = Annotated[
    MemoryContext, BeforeValidator(_keep_unknown_keys), fields.at_most(fields.MAX_CONTEXT)
]
# The spelling is kept, because SOLVED_BY and SUPERSEDED_BY swap the link's ends.
LinkSpelling = Annotated[str, AfterValidator(_known_link_type)]
MemoryTypes = Annotated[list[AnyMemoryType], LOOSE_LIST, SHORT_LIST]
LinkTypes = Annotated[list[AnyRelationshipType], LOOSE_LIST, SHORT_LIST]
Phrases = Annotated[list[Annotated[Text, fields.at_most(1000)]], LOOSE_LIST, SHORT_LIST]
Path = Annotated[Text, fields.at_most(4096)]
Paths = Annotated[list[Path], LOOSE_LIST, SHORT_LIST]
Limit = Annotated[int, Field(ge=1, le=1000)]
DEFAULT_LIMIT = 20
Depth = Annotated[int, Field(ge=1, le=5)]
LOWER = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Ids = Annotated[list[Id], LOOSE_LIST, SHORT_LIST]
Commands = Annotated[
    list[Annotated[Text, AfterValidator(str.strip), fields.at_most(300)]],
    LOOSE_LIST,
    SHORT_LIST,
    AfterValidator(lambda commands: list(dict.fromkeys(filter(None, commands)))),
]
Scope = Annotated[Literal["project", "user"], LOWER]


class Request(BaseModel):
    """Arguments as a caller sent them. Null means "not given"."""

    model_config = ConfigDict(defer_build=True)
    aliases: ClassVar[Mapping[str, str]] = {}
    # Whether an unknown argument is refused, and not ignored.
    is_strict: ClassVar[bool] = False

    @classmethod
    def parse(cls, arguments: Mapping[str, Any]) -> Self:
        """Validate, and raise an error that says what to change."""
        if cls.is_strict:
            cls.refuse_unknown(arguments)
        given = {name: value for name, value in arguments.items() if value not in (None, "")}
        given |= {name: "" for name in _BLANK_MATTERS if arguments.get(name) == ""}
        given = {cls.aliases[k]: v for k, v in given.items() if k in cls.aliases} | given
        for name, value in given.items():
            try:
                fields.check_storable(value)
            except ValueError as error:
                raise ValidationError(f"Validation error: {name[:100]}: {error}") from None
        try:
            return cls.model_validate(given)
        except pydantic.ValidationError as error:
            message = " ".join([explain(error), *cls.unknown(arguments)])
            raise ValidationError(f"Validation error: {message}") from None

    @classmethod
    def refuse_unknown(cls, arguments: Mapping[str, Any]) -> None:
        """For filters. If one were ignored, more would be selected than was meant."""
        if unknown := arguments.keys() - cls.model_fields.keys():
            name = min(unknown)
            hint = kinds.suggestion(name, cls.model_fields)
            raise ValidationError(f"Validation error: {name[:100]!r} is unknown.{hint}")

    @classmethod
    def unknown(cls, arguments: Mapping[str, Any]) -> list[str]:
        """Name the arguments that were ignored."""
        names = [name for name in arguments if name not in {**cls.model_fields, **cls.aliases}]
        return [
            f"Ignored unknown argument {name[:100]!r}.{kinds.suggestion(name, cls.model_fields)}"
            for name in names[:5]
        ]


# Elsewhere an empty string is a client's way to leave an optional argument out.
_BLANK_MATTERS = ("title", "content", "summary", "tags")


def explain(error: pydantic.ValidationError) -> str:
    """Say in one line which fields are wrong, and why."""
    problems = []
    for found in error.errors():
        if found["type"] == "value_error":
            reason = str(found["ctx"]["error"])
        elif found["type"] == "missing":
            reason = "is required."
        elif found["type"] == "default_factory_not_called":
            continue
        else:
            reason = f"{found['msg']}, not {repr(found['input'])[:60]}."
        problems.append(f"{'.'.join(map(str, found['loc'])) or 'record'}: {reason}")
    return " ".join(problems[:5])


class Nothing(Request):
    """For operations that take no arguments."""


class AtATime(Request):
    """Asks about the past."""

    as_of: Instant | None = Field(None, description="Date: what was true then")
    known_at: Instant | None = Field(None, description="Date: what was known then")


class NewLink(BaseModel):
    """A link from the memory that is being stored."""

    type: LinkSpelling
    to: Id


class StoreMemory(Request):
    aliases = {"memory_type": "type"}

    type: AnyMemoryType = kinds.MemoryType.GENERAL
    title: Annotated[Text, AfterValidator(str.strip), fields.at_most(fields.MAX_TITLE)] = Field(
        "", description="Short and specific"
    )
    content: Content = Field(description="What was learned and why, with exact names and errors")
    summary: Summary | None = None
    tags: Tags = []
    importance: Unit = 0.5
    confidence: Unit = 0.8
    no_project: bool = Field(False, description="It belongs to no project, not the caller's")
    context: Context | None = Field(
        None, description="project_path, files_involved, languages, frameworks"
    )
    valid_from: Instant | None = Field(None, description="ISO date since which it is true")
    links: Annotated[list[NewLink], LOOSE_LIST, SHORT_LIST] = Field(
        [], description="From this memory, e.g. {type: SOLVES, to: <id>}"
    )
    supersedes: Annotated[Ids, WithJsonSchema({"type": "string"})] = Field(
        [], description="Ids that this replaces, apart by commas"
    )
    valid_until: Instant | None = None
    scope: Scope = Field("project", description="user: holds in every project")
    pinned: bool = Field(False, description="Opens every briefing")
    forbids: Commands = Field([], description="Shell commands to stop, e.g. git push -f")


class PutMemory(Request):
    """A whole memory from a program. It replaces the one with its id."""

    memory: Memory
    must_exist: bool = False


class GetMemory(AtATime):
    memory_id: Id
    include_relationships: bool = True
    include_history: bool = Field(False, description="Add earlier versions and ended links")


class Edit(Request):
    """The fields to change. Of a `context`, only the given keys change."""

    title: Title | None = None
    content: Content | None = None
    summary: Summary | None = None
    tags: Tags | None = Field(None, description="Replaces all tags")
    add_tags: Tags = []
    remove_tags: Tags = []
    importance: Unit | None = None
    confidence: Unit | None = None
    type: Annotated[AnyMemoryType | None, WithJsonSchema({"type": "string"})] = None
    context: Context | None = None
    project: Path | None = None
    no_project: bool | None = Field(None, description="Takes it out of its project")
    scope: Scope | None = None
    pinned: bool | None = None
    forbids: Commands | None = None
    valid_until: Instant | None = Field(
        None, description="Retires it then, or else ends those links"
    )
    reopen: bool | None = Field(None, description="Unretires")


class UpdateMemory(Edit):
    memory_id: Id
    end_relationships: Ids = Field([], description="Ids of its links that no longer hold")
    confirm: bool | None = Field(None, description="Still true")
    version: Count | None = Field(None, description="Refuse if edited since")


class DeleteMemory(Request):
    memory_id: Id


class Find(AtATime):
    """What recall and search share."""

    query: Query = ""
    memory_types: MemoryTypes = []
    project_path: Path | None = Field(None, description="Only this project")
    limit: Limit = DEFAULT_LIMIT
    offset: Count = 0
    tags: Tags = Field([], description="Any of these")
    min_importance: Unit | None = None


class RecallMemories(Find):
    query: Query = Field("", description="A question, keywords or a pasted error")
    files: Paths = Field(
        [], description="Files you are working on; PATH:LINE or PATH:FIRST-LAST asks why"
    )


class SearchQuery(Find):
    """An exact search. All filters must hold; within a list, any one value is enough."""

    limit: Limit = 50
    terms: Phrases = Field([], description="Several queries; overrides query")
    match_mode: Annotated[Literal["any", "all"], LOWER] = "any"
    search_tolerance: Annotated[Literal["strict", "normal", "fuzzy"], LOWER] = Field(
        "normal", description="strict: exact phrase; normal: any word; fuzzy: typos too"
    )
    relationship_filter: LinkTypes | None = Field(None, description="Has a link of these types")
    languages: Phrases = []
    frameworks: Phrases = []
    min_confidence: Unit | None = None
    min_effectiveness: Unit | None = None
    created_after: Instant | None = None
    created_before: Instant | None = None
    include_relationships: bool = True


class CreateRelationship(Request):
    from_memory_id: Id
    to_memory_id: Id
    relationship_type: LinkSpelling = Field(description=" ".join(kinds.RelationshipType))
    strength: Unit = 0.5
    confidence: Unit = 0.8
    context: LinkContext | None = Field(
        None, description="Scope, conditions and evidence, in words"
    )
    valid_from: Instant | None = None
    valid_until: Instant | None = None
    supersedes: Id | None = Field(None, description="Id of a link that this one ends")
    properties: RelationshipProperties | None = None


class GetRelationship(Request):
    relationship_id: Id


class EndRelationship(GetRelationship):
    invalidated_by: Id | None = None
    valid_until: Instant | None = None


class GetRelated(AtATime):
    memory_id: Id
    relationship_types: LinkTypes = []
    max_depth: Depth = 1
    offset: Count = 0


class LinkHistory(Request):
    memory_id: Id
    relationship_types: LinkTypes = []
    limit: Annotated[Count, Field(ge=1)] = 100
    offset: Count = 0


class WhatChanged(Request):
    since: Instant


class RecentActivity(Request):
    days: Annotated[int, Field(ge=1, le=365)] = 7
    project: Path | None = Field(None, description="A path; default the current project; * for all")
    since: Instant | None = Field(None, description="ISO date; overrides days")


class Unasked(Request):
    """Asks what an agent should be told without having asked."""

    # Memories from branches that are not merged into the caller's. They replace and solve nothing.
    unmerged: Annotated[list[Id], SHORT_LIST] = []


class GetBriefing(RecentActivity, Unasked):
    """With no `project`, it is the caller's."""

    as_of: Instant | None = None
    # The most bytes that its text may have.
    size: Count | None = None
    # The most memories that each of its lists has.
    limit: Limit = DEFAULT_LIMIT


class NotesOnText(Unasked):
    """A prompt or a failed command's output, and the files that its conversation has touched."""

    text: Query = ""
    is_error: bool = False
    files: Paths = []


class RulesOnCommand(Unasked):
    command: Annotated[Text, fields.at_most(100_000)]


class RivalRules(Unasked):
    """A correction that a person has made."""

    text: Query


class NotesOnFiles(Unasked):
    files: Paths
    is_edit: bool = False


class GetStory(Request):
    """`files` are the names of one file. With `commit_keys`, no other commit is told."""

    files: Paths
    project: Path | None = Field(None, description="By default the caller's")
    as_of: Instant | None = None
    commit_keys: Annotated[list[Id], SHORT_LIST] | None = None
    limit: Limit = 12


class SearchLinks(Request):
    scope: Annotated[Literal["partial", "full", "conditional"], LOWER] | None = None
    conditions: Phrases = []
    evidence: Phrases = []
    components: Phrases = []
    has_evidence: bool | None = None
    temporal: Query | None = None
    limit: Annotated[int, Field(ge=1, le=100)] = 20


class ContextualSearch(Request):
    memory_id: Id
    query: Query
    max_depth: Depth = 2


class QueryGraph(Request):
    query: Query
    parameters: Annotated[dict[str, Any], BeforeValidator(fields.from_json)] = {}
