"""Finds the lines of a file that an edit changes, before it is made or after."""

from difflib import SequenceMatcher
from itertools import takewhile
from typing import NamedTuple

from memorygraph.repository import symbols

# An insertion is explained by the nearest code on either side, if that is within this many lines.
REACH = 2


class Edit(NamedTuple):
    """One replacement in a file. Without `old` the whole text is new, and may be unknown."""

    path: str
    old: str = ""
    new: str = ""
    # If `old` is in several places: all are meant, or else the first one after this text.
    is_everywhere: bool = False
    anchor: str = ""
    # Some clients tell of an edit only when it is made.
    is_made: bool = True


def text_before(edits: list[Edit], on_disk: str, committed: str) -> str:
    """What a file held before its edits, or at least a text with the lines that they change."""
    if not edits[0].is_made:
        return on_disk
    if all(edit.old in committed for edit in edits):
        return committed
    for edit in reversed(edits):
        if edit.new:
            on_disk = _applied(edit._replace(old=edit.new, new=edit.old), on_disk)
    return on_disk


def changed_lines(edits: list[Edit], before: str, on_disk: str) -> set[int]:
    """The numbers, from 1, of the lines of code that the edits change or are put between."""
    old = _lines(before)
    changed: set[int] = set()
    for edit in edits:
        after = _applied(edit, before) if edit.old else edit.new or on_disk
        for start, end, added in _differences(old, _lines(after)):
            if removed := [at for at in range(start, end) if symbols.is_code(old[at])]:
                changed.update(removed)
            elif any(map(symbols.is_code, added)):
                changed.update(_neighbours(old, start, end))
    return {at + 1 for at in changed}


def _applied(edit: Edit, text: str) -> str:
    start = max(0, text.find(edit.anchor))
    return text[:start] + text[start:].replace(edit.old, edit.new, -1 if edit.is_everywhere else 1)


def _lines(text: str) -> list[str]:
    """Whitespace does not count."""
    return [" ".join(line.split()) for line in text.split("\n")]


def _differences(old: list[str], new: list[str]) -> list[tuple[int, int, list[str]]]:
    """Each range of old lines that differs, with the lines in its place."""
    # Comparing is slow, so the lines that both texts begin and end with are set aside.
    head = _common_length(old, new)
    tail = _common_length(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    return [
        (head + start, head + end, new[first:last])
        for change, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes()
        if change != "equal"
    ]


def _common_length(one: list[str], other: list[str]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))


def _neighbours(lines: list[str], start: int, end: int) -> list[int]:
    above = range(start - 1, max(-1, start - 1 - REACH), -1)
    below = range(end, min(len(lines), end + REACH))
    nearest = [[at for at in side if symbols.is_code(lines[at])] for side in (above, below)]
    return [side[0] for side in nearest if side]
