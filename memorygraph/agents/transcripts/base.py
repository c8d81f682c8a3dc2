"""What the readers of transcripts share."""

from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from memorygraph.agents import tool_events
from memorygraph.agents.events import Event, Json, text_in
from memorygraph.models import fields

# The events of one row, among which None stands for one that is of no interest.
Events = list[Event | None]


class Transcript(ABC):
    """One conversation's file. `base` has the fields that all its events share.

    Each message of the agent reads as a `stop`, and each text of our hooks as a `start`.
    """

    def __init__(self, file: Path, base: Event) -> None:
        self.file, self.base = file, base
        # The calls of tools whose results are still to come, by their ids.
        self._calls: dict[str, Json] = {}

    @staticmethod
    @abstractmethod
    def files() -> list[Path]:
        """The client's transcripts of all projects."""

    @staticmethod
    @abstractmethod
    def opening(file: Path, row: Json) -> Event | None:
        """Give the `base`, if this row shows the file to be this client's."""

    @abstractmethod
    def read(self, row: Json) -> Events | None:
        """Give None for a row of an unknown kind."""

    def _dated(self, row: Json) -> Event:
        with suppress(ValueError):
            self.base = replace(self.base, at=fields.instant(text_in(row, "timestamp")))
        return self.base


def objects_in(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_of(content: object) -> str:
    """A message's content is a text, or a list of parts of which some have one."""
    parts = [{"text": content}] if isinstance(content, str) else objects_in(content)
    return "\n".join(filter(None, (text_in(part, "text") for part in parts)))


def edited(base: Event, path: str, given: Json) -> Event | None:
    """The event for an edit tool, with the lines that it changes as its text."""
    if not (event := tool_events.edited(base, path, given)):
        return None
    lines = []
    for edit in event.edits:
        old, new = edit.old.splitlines(), edit.new.splitlines()
        kept = set(old) & set(new)
        lines += [f"-{line}" for line in old if line not in kept]
        lines += [f"+{line}" for line in new if line not in kept]
    return replace(event, text="\n".join(lines))
