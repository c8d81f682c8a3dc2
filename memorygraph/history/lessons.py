"""Decides whether a commit teaches something, and makes a memory of it."""

import re
from functools import cached_property

from memorygraph.history import kinds, messages, references
from memorygraph.history.people import People
from memorygraph.models import fields
from memorygraph.models.kinds import REVERT_TAG, SECURITY_TAG, MemoryType
from memorygraph.models.records import Memory, MemoryContext, Source
from memorygraph.repository import log
from memorygraph.secrets import redaction
from memorygraph.text.cutting import cut
from memorygraph.text.digests import digest

MAX_TITLE = 200
MAX_CONTENT = 4000
MAX_FILES = 100
# Raise this when messages are read in another way: the next import then reads them all again.
READER = "commit/2"

_BOT = re.compile(
    r"\[bot\]|[ _-]bot\b|^(?:bot|dependabot|renovate|github.actions|greenkeeper)\b", re.IGNORECASE
)
_PLAIN_MERGE = re.compile(
    r"merged? (?:branch|remote|pull|tag|commit|pr\b|in |\"|\S+ into |\S+$)", re.IGNORECASE
)
_LIST_OF_PEOPLE = re.compile(
    r"\.mailmap|(?:authors|contributors|maintainers|thanks)(?:\.\w+)?", re.IGNORECASE
)


class Lesson:
    """A commit, and what its message says about it."""

    def __init__(self, commit: log.GitCommit) -> None:
        self.commit = commit
        self._message = messages.read(commit.message)
        self._subject = kinds.in_words(log.without_number(self._message.title.strip()[:1000]))
        self.body = self._message.body
        self.has_prose = kinds.has_prose(self.body)
        self.references = list(references.in_message(self._subject, self.body))

    @cached_property
    def has_reason(self) -> bool:
        return kinds.gives_a_reason(self.body)

    @property
    def is_cosmetic(self) -> bool:
        return not self.is_fix and kinds.is_cosmetic(self._subject)

    @cached_property
    def is_revert(self) -> bool:
        return kinds.is_revert(self._subject) or self._refers("reverts")

    @cached_property
    def is_security_fix(self) -> bool:
        return self._message.is_security_merge or kinds.is_about_security(self._subject, self.body)

    @cached_property
    def is_fix(self) -> bool:
        if self.is_revert or self.is_security_fix or self._refers("fixes"):
            return True
        return kinds.is_fix(self._subject, self.body)

    def why_left_out(self) -> str | None:
        """Name the kind of commit that teaches nothing, if this is one."""
        commit, subject = self.commit, self._subject
        if self._message.is_security_merge:
            return None
        # Below a merge's subject, a forge puts the title of the pull request, on one line.
        says_more = self.has_prose and "\n" in self.body
        if len(commit.parents) > 1 and _PLAIN_MERGE.match(commit.subject) and not says_more:
            return "merges"
        if commit.files and all(_LIST_OF_PEOPLE.fullmatch(name) for name in commit.files):
            return "lists of people"
        if _BOT.search(commit.author):
            return "by bots"
        if self.is_revert:
            return None
        if kind := kinds.routine(subject):
            return kind
        if self.has_reason or self._refers("fixes"):
            return None
        if kind := kinds.minor(subject):
            return kind
        is_brief = kinds.is_vague(subject) or (kinds.is_short(subject) and not self.is_fix)
        return "too brief" if is_brief and not self.has_prose else None

    def memory(self, people: People) -> Memory:
        """The memory, as yet without an id or a project."""
        commit = self.commit
        subject = people.removed_from(redaction.redacted(self._message.title or self._stand_in()))
        body = people.removed_from(redaction.redacted(self.body))
        is_whole = self.has_prose and len(subject) <= MAX_TITLE
        content = cut(body if is_whole else f"{subject}\n\n{body}".strip(), MAX_CONTENT)
        title = cut(subject, MAX_TITLE)
        files = commit.files[:MAX_FILES]
        source = Source(
            kind="commit",
            name=commit.hash,
            key=commit.key,
            digest=commit.change_key,
            reader=READER,
            field_digests={"text": digest([title, content]), "files": digest(files)},
        )
        takes_back = self.is_revert and not kinds.puts_back(self._subject)
        marks = {REVERT_TAG: takes_back, SECURITY_TAG: self.is_security_fix}
        return Memory(
            type=self._type(),
            title=title,
            content=content,
            tags=[tag for tag, applies in marks.items() if applies],
            importance=self._importance(),
            context=MemoryContext(files_involved=files, git_commit=commit.hash),
            valid_from=min(commit.landed_at, fields.now()),
            source=source,
        )

    def _stand_in(self) -> str:
        if not self._message.is_security_merge:
            return "(no message)"
        return "Mend a privately reported flaw"

    def _refers(self, kind: references.Kind) -> bool:
        return any(reference.kind == kind for reference in self.references)

    def _type(self) -> MemoryType:
        if self.is_fix:
            return MemoryType.FIX
        return MemoryType.DECISION if self.has_reason else MemoryType.GENERAL

    def _importance(self) -> float:
        """Always below the 0.5 of a memory that someone stored on purpose."""
        if self.is_revert or self.is_security_fix or self._refers("fixes"):
            return 0.45
        if self.is_fix:
            return 0.4 if self.has_prose else 0.3
        return 0.25 if self.has_reason else 0.15
