"""Separates what a commit message says from what forges and other tools have added to it."""

import re
from typing import NamedTuple

from memorygraph.history import people, templates

# Of a longer message, the rest is neither read nor kept.
MAX_CHARACTERS = 20_000

_BOOKKEEPING = re.compile(
    r"""^(?: (?:change-id|git-svn-id|reviewed-on|pr-url|message-id|[\w-]{1,30}-at|conflicts):.*
    | \(cherry\ picked\ from\ commit\ \w+\) | \#\s*conflicts: | \#\t.* | -{3,}
    | \W{0,3}generated\ with\ \[.* | see\ merge\ request\ .*
    | (?:\*\ )?merge\ (?:(?:remote-tracking\ )?branch\ '|pull\ request\ \#|commit\ ').*
    | (?-i:[A-Z_]{1,20})=\S.*
    )$\n?""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# Such as "Commit-Queue: ...". Those that point to a bug or warn of a change are worth keeping.
_TRAILER = re.compile(
    r"^(?!(?i:closes|fixes|related|partial|breaking|follow)-)[A-Z]\w*(?:-\w+)+: .*\n?", re.MULTILINE
)
_LINE_OF_TRAILERS = re.compile(r"[\w-]{1,40}: |[ \t]")
_MERGE_OF_A_REQUEST = re.compile(r"Merge pull request (#\d+) from \S+|Merged in .*(#\d+)\)")
_SECURITY_MERGE = re.compile(r"Merge (?:commit from fork|pull request from GHSA-\S+)")
_ENDS_IN_A_NUMBER = re.compile(r"\([#!]\d+\)$")
_BULLET = re.compile(r"\* (.+)")
_REVERT = re.compile(r"revert\b", re.IGNORECASE)


class Message(NamedTuple):
    """The title is empty if a forge has hidden it, as GitHub does for a security fix."""

    title: str
    body: str
    is_security_merge: bool


def read(message: str) -> Message:
    title, _, text = message[:MAX_CHARACTERS].partition("\n")
    text = _BOOKKEEPING.sub("", people.without_credits(templates.removed_from(text)))
    paragraphs = [_without_trailers(part) for part in re.split(r"\n\s*\n", text.strip())]
    paragraphs = [part for part in paragraphs if part]
    is_security_merge = bool(_SECURITY_MERGE.fullmatch(title))
    # Below a merge's subject, a forge puts the title of what was merged.
    if is_security_merge:
        title = next(iter(paragraphs), "").partition("\n")[0].removeprefix("* ")
    elif (merge := _MERGE_OF_A_REQUEST.fullmatch(title)) and paragraphs:
        title = f"{paragraphs[0].splitlines()[0]} ({merge[1] or merge[2]})"
    if _is_squash(title, paragraphs):
        paragraphs = _without_bullets(title, paragraphs)
    if paragraphs and _repeats(title, paragraphs[0]):
        del paragraphs[0]
    return Message(title, "\n\n".join(paragraphs), is_security_merge)


def _without_trailers(paragraph: str) -> str:
    is_block = all(map(_LINE_OF_TRAILERS.match, paragraph.splitlines()))
    return (_TRAILER.sub("", paragraph) if is_block else paragraph).strip("\n")


def _is_squash(title: str, paragraphs: list[str]) -> bool:
    """A forge lists the subjects of the commits that it has squashed, each as a paragraph."""
    bullets = [part for part in paragraphs if _BULLET.fullmatch(part)]
    if not bullets or paragraphs[0] != bullets[0]:
        return False
    is_from_a_forge = _ENDS_IN_A_NUMBER.search(title) or _repeats(title, bullets[0])
    return bool(is_from_a_forge) or len(bullets) > 1


def _without_bullets(title: str, paragraphs: list[str]) -> list[str]:
    """Keep what the squashed commits explain, unless they only took back one another."""
    kept, is_taken_back = [], False
    for part in paragraphs:
        if bullet := _BULLET.fullmatch(part):
            is_taken_back = bool(_REVERT.match(bullet[1])) and not _REVERT.match(title)
        elif not is_taken_back:
            kept.append(part)
    return kept


def _repeats(title: str, paragraph: str) -> bool:
    bare_title = _ENDS_IN_A_NUMBER.sub("", title).strip(" .")
    return bare_title == paragraph.removeprefix("* ").strip(" .")
