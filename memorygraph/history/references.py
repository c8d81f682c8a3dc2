"""Finds the earlier commits that a message reverts, blames or follows up."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memorygraph.repository import log

Kind = Literal["reverts", "fixes", "blames", "follows"]

SHORTEST_HASH = 7

_HASH = rf"(?:https?://\S+/commit/)?(?P<hash>[0-9a-f]{{{SHORTEST_HASH},64}})\b"
_NUMBER = r"(?:https?://\S+/pull/|(?:[\w.-]+/[\w.-]+)?#)(?P<number>\d+)\b"
_QUOTED = r"""(?:,?\s\(?["“](?P<subject>.{1,200}?)["”](?:\)|[\s.,]|$))?"""
_FILLER = r":?\s(?:(?:the|commits?|change|pr|pull\srequest)\s){0,2}[`(]?"
_COMMIT = rf"{_FILLER}{_HASH}{_QUOTED}"
_CHANGE = rf"{_FILLER}(?:{_HASH}|{_NUMBER}){_QUOTED}"
_PREPOSITION = r"(?:\s\w+){0,3}?\s(?:from|in|by|since|with|after)"
# The first phrase to name a commit decides. After "fixes", a number is that of an issue.
_PHRASES: list[tuple[Kind, str]] = [
    ("follows", rf"(?:part(?:ial)?ly\sreverts?|partial\srevert\sof|reverts?\spart\sof){_CHANGE}"),
    ("reverts", rf"(?:reverts?|backs?\sout){_CHANGE}"),
    ("fixes", rf"fix(?:es)?{_COMMIT}"),
    ("fixes", rf"(?:regress(?:ion|ed)|broken?|breakage){_PREPOSITION}{_CHANGE}"),
    ("blames", rf"(?:introduced|caused|overlooked){_PREPOSITION}{_CHANGE}"),
    ("follows", rf"follow(?:s|ing)?[-\s]?up(?:\s(?:to|of|on|for|from))?{_CHANGE}"),
]
_PATTERNS = [(kind, re.compile(rf"\b{phrase}", re.IGNORECASE)) for kind, phrase in _PHRASES]
_ANY_NAME = re.compile(rf"[0-9a-f]{{{SHORTEST_HASH}}}|#\d|/pull/")
_REVERT_SUBJECT = re.compile(r'revert:? "(.+)"|revert: (.+)', re.IGNORECASE)
_OWN_NUMBER = re.compile(r"\A.*\(#(\d+)\)$|^PR-URL: \S+/pull/(\d+)", re.MULTILINE)


class CommitReference(NamedTuple):
    """`blames` names a cause only if the commit is a fix. `fixes` says that it is one."""

    kind: Kind
    hash: str = ""
    number: str = ""
    subject: str = ""


def in_message(subject: str, body: str) -> Iterator[CommitReference]:
    text = " ".join([subject, *body.split()])
    if _ANY_NAME.search(text):
        for kind, pattern in _PATTERNS:
            for found in pattern.finditer(text):
                yield CommitReference(kind, **found.groupdict(default=""))
    if revert := _REVERT_SUBJECT.fullmatch(subject):
        yield CommitReference("reverts", subject=revert[1] or revert[2])


class Earlier:
    """The ids of the commits so far, by each name that a later message may call them."""

    def __init__(self) -> None:
        self._by_hash: dict[str, dict[str, str]] = {}
        self._by_number: dict[str, str] = {}
        self._by_subject: dict[str, str] = {}

    def add_hash(self, whole: str, memory_id: str) -> None:
        self._by_hash.setdefault(whole[:SHORTEST_HASH], {})[whole] = memory_id

    def add(self, commit: log.GitCommit, memory_id: str) -> None:
        self.add_hash(commit.hash, memory_id)
        self._by_subject[commit.subject] = memory_id
        if own := _OWN_NUMBER.search(commit.message):
            self._by_number[own[1] or own[2]] = memory_id

    def find(self, reference: CommitReference) -> str | None:
        """A rebase changes a hash, and then the quoted subject still names the commit."""
        start = reference.hash.lower()
        for whole, memory_id in self._by_hash.get(start[:SHORTEST_HASH], {}).items():
            if whole.startswith(start):
                return memory_id
        if reference.subject:
            return self._by_subject.get(log.without_number(reference.subject))
        return self._by_number.get(reference.number)
