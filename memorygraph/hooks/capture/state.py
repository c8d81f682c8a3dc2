"""What is noted about a conversation between its events. Every text in it is redacted."""

from datetime import datetime
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, Field

from memorygraph.disk import make_private_dir, replacing
from memorygraph.hooks.conversation import folder
from memorygraph.models import fields
from memorygraph.repository.diff import TreeState
from memorygraph.text.digests import digest

MAX_SAID = 5000

T = TypeVar("T")


class Failure(BaseModel):
    """A command that has failed, and has not passed since."""

    lines: list[str]
    # The checkout when those lines appeared, and the files that the agent has edited since.
    before: TreeState | None
    edited: list[str] = []
    # How often it has failed. Running it again with nothing changed does not count.
    attempts: int = 1
    at_last_attempt: TreeState | None
    has_new_edit: bool = False
    # The commands that have set something up since its last attempt.
    commands: list[str] = []
    # The flags that its output names.
    flags: list[str] = []


class StatedRule(BaseModel):
    """A sentence of a prompt that is plainly a rule."""

    text: str
    at: datetime


class Progress(BaseModel):
    """One conversation in one project. Its subagents' work counts as its own."""

    began: datetime = Field(default_factory=fields.now)
    first_commit: str = ""
    # Commits up to this one have been brought in.
    imported_commit: str = ""
    requests: list[str] = []
    # The handoff that opened the conversation, and its request.
    inherited_id: str = ""
    inherited_request: str = ""
    # They wait for the end of the turn, since the agent may store them itself.
    rules: list[StatedRule] = []
    edited: list[str] = []
    # By command.
    failures: dict[str, Failure] = {}
    fixed: list[str] = []
    # From the agent's latest message: how it begins, and what it says is left to do.
    last_words: str = ""
    left: list[str] = []
    # Whether anything has happened since the handoff was written.
    has_news: bool = False
    request_this_turn: str = ""
    has_acted_this_turn: bool = False
    # The command that took several attempts to make pass.
    hard_command: str = ""
    was_asked_for_lesson: bool = False
    # Checksums of what our hooks have said.
    said: list[int] = []

    def hear(self, checksums: list[int]) -> None:
        self.said = latest(self.said, checksums, MAX_SAID)


def file_of(home: Path, conversation: str, root: Path) -> Path:
    """The file lies with the hooks' other notes on conversations, and is removed as they are."""
    return folder(home) / f"capture-{digest([conversation, str(root)])}.json"


def read(file: Path) -> Progress | None:
    try:
        return Progress.model_validate_json(file.read_bytes())
    except (OSError, ValueError):
        return None


def save(file: Path, noted: BaseModel) -> None:
    make_private_dir(file.parent)
    with replacing(file) as out:
        out.write(noted.model_dump_json())


def latest(items: list[T], new: list[T], limit: int) -> list[T]:
    """Move or add some items to the end of a list, and keep only its last ones."""
    added = dict.fromkeys(new)
    return [*(item for item in items if item not in added), *added][-limit:]
