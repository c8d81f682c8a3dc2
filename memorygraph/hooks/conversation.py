"""Remembers what each conversation has been told, and which files it has touched."""

import hashlib
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import BaseModel

from memorygraph.agents.events import Event
from memorygraph.disk import make_private_dir
from memorygraph.models.records import Memory

RECENT_FILES = 8
# Each read adds to the allowance, so that any 40 reads cost fewer than 5,000 characters of history.
MOST_ALLOWANCE, ALLOWANCE_PER_READ = 1600, 80
KEPT_SECONDS = 30 * 86400

# Tools run in parallel, and so do their hooks.
_lock = threading.Lock()


class Conversation(BaseModel):
    """A subagent has a context of its own, and so counts as another conversation."""

    # The version of each memory whose text it has been given, by its id or its commit.
    told: dict[str, int] = {}
    # The same for those that its briefings and handoffs have named.
    briefed: dict[str, int] = {}
    # The rules that one of its commands has broken.
    broken: set[str] = set()
    # The latest comes last.
    files: list[str] = []
    # The characters that history may still take when a file is read.
    allowance: int = MOST_ALLOWANCE
    # The notes on edits that were not ready in time. They go with the next answer.
    late: list[str] = []

    def knows(self, memory: Memory) -> bool:
        return self.told.get(memory.commit or memory.id) == memory.version

    def hear(self, memories: Sequence[Memory]) -> None:
        self.told |= {memory.commit or memory.id: memory.version for memory in memories}

    def touch(self, files: Sequence[str]) -> None:
        self.files = [*(old for old in self.files if old not in files), *files][-RECENT_FILES:]


def folder(home: Path) -> Path:
    """Where the hooks keep their small files, until `forget_old` removes them."""
    return home / "conversations"


@contextmanager
def opened(home: Path, event: Event) -> Iterator[Conversation]:
    """Open an event's conversation, and save what the block changes. Keep the block short."""
    if not event.conversation:
        yield Conversation()
        return
    name = hashlib.sha256(ascii((event.conversation, event.agent)).encode()).hexdigest()[:32]
    file = folder(home) / f"{name}.json"
    with _lock:
        conversation = Conversation()
        # At worst, a damaged file makes the hooks repeat themselves.
        with suppress(OSError, ValueError):
            conversation = Conversation.model_validate_json(file.read_bytes())
        before = conversation.model_copy(deep=True)
        yield conversation
        if conversation != before:
            # On a full disk, too, the hooks would rather repeat themselves than say nothing.
            with suppress(OSError):
                make_private_dir(file.parent)
                file.write_text(conversation.model_dump_json(), encoding="utf-8")


def forget_old(home: Path) -> None:
    for file in folder(home).glob("*"):
        with suppress(FileNotFoundError):
            if time.time() - file.stat().st_mtime > KEPT_SECONDS:
                file.unlink()
