"""Keeps, for each conversation, which memories the hooks have told and in how many characters.

It keeps none of their text, and nothing of the conversation.
"""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from memorygraph.agents.events import Event
from memorygraph.disk import make_private_dir
from memorygraph.hooks import conversation
from memorygraph.models import fields

# How `wording.short_name` names a memory in the first line of its entry.
_NAME = re.compile(r"\((?:ID: ([^()]+)|commit ([0-9a-f]+))\)(?:$|\. These are dated)")


class Telling(BaseModel):
    """One answer of a hook."""

    at: fields.Instant
    client: str
    project: str
    occasion: str
    characters: int
    # By short id or commit, the characters of each memory's entry.
    memories: dict[str, int]


def record(home: Path, project: str, event: Event, text: str) -> None:
    """On a full disk this is left out, since the agent must get its answer."""
    telling = Telling(
        at=fields.now(),
        client=event.client,
        project=project,
        occasion=_occasion(event),
        characters=len(text),
        memories=_entries(text),
    )
    name = hashlib.sha256(ascii(event.conversation).encode()).hexdigest()[:32]
    with suppress(OSError):
        make_private_dir(conversation.folder(home))
        with (conversation.folder(home) / f"told-{name}.jsonl").open("ab") as file:
            file.write(telling.model_dump_json().encode() + b"\n")


def latest(home: Path) -> Iterator[list[Telling]]:
    """What each conversation was told, the latest conversation first."""
    times = {}
    for file in conversation.folder(home).glob("told-*.jsonl"):
        with suppress(FileNotFoundError):
            times[file] = file.stat().st_mtime_ns
    for file in sorted(times, key=lambda file: times[file], reverse=True):
        if tellings := _read(file):
            yield tellings


def _read(file: Path) -> list[Telling]:
    tellings = []
    with suppress(FileNotFoundError):
        for line in file.read_bytes().splitlines():
            # A crash may have cut a line short.
            with suppress(ValueError):
                tellings.append(Telling.model_validate_json(line))
    return tellings


def _occasion(event: Event) -> str:
    if event.kind == "file":
        return "edit" if event.is_edit else "read"
    return "failure" if event.has_failed else event.kind


def _entries(text: str) -> dict[str, int]:
    """An entry goes on in indented lines, and a handoff in the list under its heading."""
    sizes: dict[str, int] = {}
    key, further = "", "  "
    for line in text.split("\n"):
        if not (key and line.startswith(further)):
            named = _NAME.search(line)
            key = (named[1] or named[2]) if named else ""
            further = "  " if line.startswith("- ") else "- "
        if key:
            sizes[key] = sizes.get(key, 0) + len(line) + 1
    return sizes
