"""The log of changes that `undo` works from. It holds ids and numbers, and none of their text."""

from typing import Self

from pydantic import BaseModel, Field

from memorygraph.models.fields import Instant


class Origin(BaseModel):
    """Who asked for a change, and how. The operator has no tenant and no user."""

    operation: str
    tenant: str | None = None
    user: str | None = None
    conversation: str | None = None
    # Whether this is one of several writes that are undone together.
    in_parts: bool = Field(False, exclude=True)


class LinkEnd(BaseModel):
    """The part of a link that can change."""

    valid_until: Instant | None = None
    planned_until: Instant | None = None
    end_recorded_at: Instant | None = None
    invalidated_by: str | None = None

    @classmethod
    def of(cls, properties: BaseModel) -> Self:
        return cls.model_validate(properties, from_attributes=True)


class MemoryStep(BaseModel):
    """A memory's version before a write, if it had one, and after it."""

    before: int | None = None
    after: int


class LinkStep(BaseModel):
    """A link's end before a write, if the link was there, and after it."""

    ends: tuple[str, str]
    before: LinkEnd | None = None
    after: LinkEnd


class SettingStep(BaseModel):
    """A setting's value before a write, and a checksum of the one after it."""

    before: str
    after: int


class Unfinished(BaseModel):
    """What an undo could not do to links because a memory was deleted, and does when it is back."""

    # The ids of the links to bring back, which are kept with the undo.
    links: list[str] = []
    # By id, the writes to links that are yet to be reversed.
    steps: dict[str, LinkStep] = {}


class Touched(BaseModel):
    """What one write did, by id. An undo also notes which writes it took back or did again."""

    memories: dict[str, MemoryStep] = {}
    links: dict[str, LinkStep] = {}
    deleted: list[str] = []
    deleted_links: list[str] = []
    settings: dict[str, SettingStep] = {}
    undone: dict[str, bool] = {}
    unfinished: Unfinished = Unfinished()

    @property
    def has_removed(self) -> bool:
        """Whether records are kept for it that are no longer among the memories and links."""
        return bool(self.deleted or self.deleted_links or self.unfinished.links)

    @property
    def size(self) -> int:
        return len(self.memories) + len(self.links) + len(self.deleted) + len(self.deleted_links)


class Write(Origin):
    """One commit. The writes that share a `change` are listed and undone together."""

    id: str
    change: str
    at: Instant
    sequence: int
    # The kind of source that all its memories have.
    source: str | None = None
    touched: Touched
