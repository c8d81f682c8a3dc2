"""Compares the commits that were read with those that are stored."""

import uuid
from dataclasses import dataclass, field

from memorygraph.history.lessons import Lesson
from memorygraph.history.references import Earlier, Kind
from memorygraph.models import fields
from memorygraph.models.kinds import RelationshipType
from memorygraph.models.records import Relationship, RelationshipProperties
from memorygraph.models.sources import StoredCommit
from memorygraph.repository.log import GitCommit
from memorygraph.text.digests import digest

LINK_STRENGTH = 0.8


@dataclass
class PlannedCommit:
    """One change, however many commits have carried it."""

    lesson: Lesson
    id: str
    key: str
    stored: StoredCommit | None
    left_out: str | None
    links: list[Relationship] = field(default_factory=list)


class CommitPlan:
    """Gives each change its id and its links. Commits are taken oldest first."""

    def __init__(
        self,
        lessons: list[Lesson],
        stored: list[StoredCommit],
        project: str,
        earlier: list[GitCommit],
    ) -> None:
        """The `earlier` commits are not imported now, but a lesson may refer to one."""
        self.entries: dict[str, PlannedCommit] = {}
        self.repeats = 0
        self._project = project
        self._earlier = Earlier()
        self._reverted_by: dict[str, PlannedCommit] = {}
        self._subjects: set[str] = set()
        self._by_key = {commit.source.key: commit for commit in stored}
        # What is stored and is not among these commits may be one of them, reworded.
        keys = {lesson.commit.key for lesson in lessons}
        self._unread = {c.source.digest: c for c in stored if c.source.key not in keys}
        for commit in stored:
            self._earlier.add_hash(commit.source.name, commit.id)
        for older in earlier:
            if known := self._by_key.get(older.key):
                self._earlier.add(older, known.id)
        for lesson in lessons:
            self._add(lesson)

    def _add(self, lesson: Lesson) -> None:
        commit = lesson.commit
        entry = self._entry(lesson, commit.key)
        # A change that comes back after its revert is news.
        while entry.id in self.entries and (revert := self._reverted_by.get(entry.id)):
            entry = self._entry(lesson, digest([entry.key, revert.key]))
        if entry.id in self.entries:
            self.repeats += 1
        else:
            if len(commit.parents) > 1 and commit.subject in self._subjects:
                entry.left_out = entry.left_out if lesson.has_prose else "merges"
            self.entries[entry.id] = entry
            self._link(entry)
        self._earlier.add(commit, entry.id)
        self._subjects.add(commit.subject)

    def _entry(self, lesson: Lesson, key: str) -> PlannedCommit:
        commit = lesson.commit
        stored = self._by_key.get(key)
        if not stored and key == commit.key:
            stored = self._unread.pop(commit.change_key, None)
        if stored:
            return PlannedCommit(lesson, stored.id, key, stored, None)
        return PlannedCommit(lesson, _id(self._project, key), key, None, lesson.why_left_out())

    def _link(self, entry: PlannedCommit) -> None:
        if entry.left_out:
            return
        for other, kind in self._targets(entry).items():
            entry.links.append(_link(entry, kind, other))
            if kind == "reverts":
                self._reverted_by[other] = entry
            # Even a routine change teaches something once it has had to be mended.
            if other in self.entries:
                self.entries[other].left_out = None

    def _targets(self, entry: PlannedCommit) -> dict[str, Kind]:
        targets: dict[str, Kind] = {}
        for reference in entry.lesson.references:
            other = self._earlier.find(reference)
            if other and other != entry.id and (reference.kind != "blames" or entry.lesson.is_fix):
                targets.setdefault(other, reference.kind)
        return targets


def _link(entry: PlannedCommit, kind: Kind, other: str) -> Relationship:
    if kind == "reverts":
        start, link_type, end = entry.id, RelationshipType.REPLACES, other
    elif kind == "follows":
        start, link_type, end = entry.id, RelationshipType.BUILDS_ON, other
    else:
        start, link_type, end = other, RelationshipType.CAUSES, entry.id
    since = min(entry.lesson.commit.landed_at, fields.now())
    return Relationship(
        id=_id(start, link_type.value, end),
        from_memory_id=start,
        to_memory_id=end,
        type=link_type,
        properties=RelationshipProperties(valid_from=since, strength=LINK_STRENGTH),
    )


def _id(*parts: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, ascii(["commit", *parts])))
