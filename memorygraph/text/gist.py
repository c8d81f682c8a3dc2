"""Picks what a memory says, where there is no room for all of its text."""

import re
import textwrap

from memorygraph.models.records import Memory

# A heading in Markdown or AsciiDoc, in reStructuredText, or as a label at the start of a line.
_DECISION = re.compile(
    r"^(?:[#=]{1,6} +(?:\d[\d.]* +)?|\*\*)?(?:the )?decisions?(?: outcome)?"
    r"(?:[:*]+ *| *\n(?:[-=~^]{3,}\n)?)",
    re.IGNORECASE | re.MULTILINE,
)
_NEXT_HEADING = re.compile(r"^(?:[#=]{1,6} +\S|\S.*\n[-=~^]{3,}$)", re.MULTILINE)
_SUBHEADINGS = re.compile(r"\A\s*(?:[#=]{1,6} .*\n\s*)*")
# These lines of a commit are kept, but give no reason: pointers to elsewhere, and headings.
_POINTER = re.compile(
    r"^(?:[\w -]{1,30}:? (?:https?://\S+|[\w./-]{0,80}#\d+)(?: from \S+)?|[\w-]{1,30}: \S+"
    r"|fixes: [0-9a-f]{7}.*|https?://\S+"
    r"|this reverts commit \w+(?:, reversing\schanges\smade\sto\s\w+)?"
    r"|#{1,6} .*|\*\*.{1,80}\*\*:?)\.?$",
    re.IGNORECASE | re.MULTILINE,
)
_WHOLE_HASH = re.compile(r"\b([0-9a-f]{10})[0-9a-f]{30}\b")


def prose(text: str) -> str:
    """What a commit's body says in its own words."""
    return _POINTER.sub("", text).strip()


def reason(memory: Memory, width: int) -> str:
    """What a commit says beyond its title: as many of its first sentences as fit."""
    text = " ".join(prose(memory.content.removeprefix(f"{memory.title}\n")).split())
    text = _WHOLE_HASH.sub(r"\1", text)
    if text == memory.title:
        return ""
    if len(text) <= width:
        return text
    end = text.rfind(". ", width // 2, width)
    return (
        text[: end + 1] if end > 0 else textwrap.shorten(text[: 2 * width], width, placeholder="…")
    )


def decision_of(memory: Memory) -> str:
    """The part of a decision record that says what was decided. Other memories have none."""
    if memory.type != "decision":
        return ""
    text = memory.content.replace("\r\n", "\n")
    heading = _DECISION.search(text)
    # A note that begins with "Decision:" has no header to pass over.
    if not heading or not heading.start():
        return ""
    section = _SUBHEADINGS.sub("", text[heading.end() :])
    return _NEXT_HEADING.split(section, maxsplit=1)[0].strip()


def summarise(memory: Memory, width: int) -> str:
    """The decision that it records, or the content if that fits, or else the summary."""
    if decision := decision_of(memory):
        return decision
    if len(memory.content) <= width:
        return memory.content
    return memory.summary or memory.content
