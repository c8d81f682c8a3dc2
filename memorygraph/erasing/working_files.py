"""Removes a memory's text from the small files that hooks and commands keep in the home folder."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from memorygraph.models.records import Memory

# Texts are often cut short in these files, so only their beginnings are compared.
COMPARED = 60
LEAST_LINE = 8
LEAST_EXCERPT = 4

# Capture's notes, and what the hooks have yet to tell.
_NOTES = "conversations/*.json"
_REMOVED_WHOLE = ("conversations/import-*.txt", "draft-*.md")
_REMOVED_BY_LINE = ("shell_history", "run/*/daemon.log", "run/*/daemon.old")


def erase(home: Path, memories: Iterable[Memory]) -> None:
    texts = {text for memory in memories for text in (memory.title, memory.content, memory.summary)}
    whole = {_plain(text) for text in texts if text and text.strip()}
    lines = {_plain(line) for text in texts if text for line in text.splitlines()}
    beginnings = {text[:COMPARED] for text in whole | {x for x in lines if len(x) >= LEAST_LINE}}

    def quotes(text: str) -> bool:
        return any(beginning in _plain(text) for beginning in beginnings)

    def is_excerpt(text: str) -> bool:
        return len(text) >= LEAST_EXCERPT and any(text[:COMPARED] in each for each in whole)

    for file, text in _read(home, _NOTES):
        if any(quotes(each) or is_excerpt(each) for each in _strings_in(text)):
            file.unlink(missing_ok=True)
    for file, text in _read(home, *_REMOVED_WHOLE):
        if quotes(text):
            file.unlink(missing_ok=True)
    for file, text in _read(home, *_REMOVED_BY_LINE):
        if quotes(text):
            # In place, since the daemon has its log open.
            kept = [line for line in text.splitlines(keepends=True) if not quotes(line)]
            file.write_text("".join(kept), encoding="utf-8")


def _read(home: Path, *patterns: str) -> Iterator[tuple[Path, str]]:
    for file in [file for pattern in patterns for file in home.glob(pattern)]:
        with suppress(FileNotFoundError):
            yield file, file.read_text(encoding="utf-8", errors="replace")


def _strings_in(notes: str) -> list[str]:
    """The excerpts in capture's notes: its values, and the commands that name its failures."""
    found: list[str] = []

    def collect(entries: dict[str, object]) -> dict[str, object]:
        for name, value in entries.items():
            items = value if isinstance(value, list) else [value]
            found.extend(item for item in items if isinstance(item, str))
            if name == "failures" and isinstance(value, dict):
                found.extend(value)
        return entries

    with suppress(ValueError):
        json.loads(notes, object_hook=collect)
    return found or [notes]


def _plain(text: str) -> str:
    return " ".join(text.split())
