"""The graph of memories: reads by id and by time, and the one place where it is written."""

import uuid
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from datetime import datetime, timedelta

from memorygraph.disk import make_private_dir
from memorygraph.engines import opening
from memorygraph.engines.base import RawQuery, Row
from memorygraph.errors import MemoryNotFoundError, QueryError
from memorygraph.locations import Location
from memorygraph.models import fields
from memorygraph.models.kinds import RelationshipType
from memorygraph.models.records import (
    Change,
    Commit,
    Edge,
    Memory,
    Relationship,
    Step,
    Version,
    title_from,
)
from memorygraph.models.results import Table
from memorygraph.store import adoption, rows, schema, writing
from memorygraph.store.database import Database
from memorygraph.store.keywords import KeywordIndex, fingerprint

RECEIPT_LIFE = timedelta(hours=1)
_UNMENDED = "raw_write"


@dataclass(frozen=True)
class When:
    """The time that a read asks about. With neither part, it is the present."""

    as_of: datetime | None = None
    known_at: datetime | None = None

    @property
    def text_at(self) -> datetime | None:
        """The time whose version of a memory is shown."""
        return min(filter(None, (self.as_of, self.known_at)), default=None)


PRESENT = When()


class Store:
    """An open, migrated store."""

    def __init__(self, db: Database) -> None:
        self.db = db
        self.keywords = KeywordIndex(db)
        # Told the ids of the memories whose searchable text a write has changed.
        self.on_new_text: Callable[[list[str]], None] = lambda _: None
        # May add to a change that is about to be written.
        self.before_commit: Callable[[Change], None] = lambda _: None
        # Records a commit outside the engine, and takes that back if the block inside fails.
        self.journal: Callable[[Commit], AbstractContextManager[None]] | None = None
        # The number of the last write.
        self.sequence = 0
        self._is_closed = False
        self._latest = fields.now()

    @classmethod
    def open(cls, location: Location) -> "Store":
        """Open a store, or create it, and bring its schema up to date."""
        with ExitStack() as on_failure:
            store = cls.peek(location, read_only=False)
            on_failure.callback(store.close)
            schema.apply(store.db)
            store.keywords.check_analyser()
            on_failure.pop_all()
        return store

    @classmethod
    def peek(cls, location: Location, *, read_only: bool = True) -> "Store":
        """Open a store as it is, without changing it."""
        if location.path:
            make_private_dir(location.path.parent)
        with ExitStack() as on_failure:
            store = cls(Database(opening.connect(location, read_only=read_only)))
            on_failure.callback(store.close)
            if not schema.is_new(store.db):
                for latest in store.db.run("receipts/latest"):
                    store.sequence = latest["sequence"] or 0
                    written_at = fields.instant(latest["written_at"] or store._latest)
                    store._latest = max(store._latest, written_at)
            on_failure.pop_all()
        return store

    def close(self) -> None:
        with self.db.lock:
            if not self._is_closed:
                self._is_closed = True
                self.db.engine.close()

    def now(self) -> datetime:
        """The present. It never repeats or runs backwards, even if the clock is set back."""
        with self.db.lock:
            self._latest = max(fields.now(), self._latest + timedelta(microseconds=1))
            return self._latest

    def memories(self, ids: Iterable[str], when: When = PRESENT) -> dict[str, Memory]:
        """The memories that exist among these ids, in their order, as they read at a time."""
        wanted = list(dict.fromkeys(ids))
        nodes = self.db.column("memories/get", ids=wanted) if wanted else []
        found = {node["id"]: rows.to_memory(node) for node in nodes}
        found |= self._earlier([m.id for m in found.values() if m.version > 1], when)
        return {memory_id: found[memory_id] for memory_id in wanted if memory_id in found}

    def memory(self, memory_id: str, when: When = PRESENT) -> Memory:
        """One memory, which must exist."""
        if found := self.memories([memory_id], when):
            return found[memory_id]
        raise MemoryNotFoundError(memory_id)

    def titles(
        self, links: Iterable[Edge], when: When = PRESENT, also: Iterable[str] = ()
    ) -> dict[str, str]:
        """The titles of the memories at the ends of links, and of others, as read at a time."""
        ids = {*also, *(end for link in links for end in link.ends)}
        found = self.db.run("memories/titles", ids=sorted(ids)) if ids else []
        earlier = self._earlier([row["id"] for row in found if row["version"] > 1], when)
        titles = {row["id"]: row["title"] for row in found}
        titles |= {memory.id: memory.title for memory in earlier.values()}
        return {key: title.strip() or title_from("") for key, title in titles.items()}

    def versions(self, ids: Sequence[str], at: datetime | None = None) -> list[Version]:
        """Earlier versions, oldest first; with a time, only those not yet replaced by then."""
        nodes = self.db.column("versions/of", ids=ids, at=at) if ids else []
        return [rows.to_version(node) for node in nodes]

    def links_at(
        self, ids: Collection[str], when: When, types: Collection[RelationshipType] = ()
    ) -> list[Relationship]:
        """The links of these memories that hold at a time, strongest first."""
        at = when.as_of or when.known_at or self.now()
        return self.links_during(ids, at, at, types, when.known_at)

    def links_during(
        self,
        ids: Collection[str],
        earliest: datetime | None = None,
        latest: datetime | None = None,
        types: Collection[RelationshipType] = (),
        known_at: datetime | None = None,
    ) -> list[Relationship]:
        """The links of these memories that hold at some time in a span, strongest first."""
        found = self._hop("links/around", ids, earliest, latest, types, known_at)
        distinct = {row["r"]["id"]: row for row in found}.values()
        links = [_as_known(rows.to_link(row), known_at) for row in distinct]
        return sorted(links, key=lambda link: (-link.properties.strength, link.id))

    def steps_at(
        self, ids: Collection[str], when: When, types: Collection[RelationshipType] = ()
    ) -> list[Step]:
        """The same as `links_at`, in outline."""
        at = when.as_of or when.known_at or self.now()
        found = self._hop("links/steps", ids, at, at, types, when.known_at)
        steps = map(Step.model_validate, {row["id"]: row for row in found}.values())
        return sorted(steps, key=lambda step: (-step.strength, step.valid_from, step.id))

    def links(self, ids: Sequence[str]) -> dict[str, Relationship]:
        """The links that exist among these ids."""
        found = self.db.run("links/get", ids=ids) if ids else []
        return {link.id: link for link in map(rows.to_link, found)}

    def links_leaving(self, ids: Iterable[str]) -> list[Relationship]:
        """Every link that starts at these memories, ended ones too."""
        return [rows.to_link(row) for row in self.db.run("links/leaving", ids=sorted(set(ids)))]

    def with_same_text(self, memory: Memory) -> list[Memory]:
        """The memories whose searchable text is exactly this one's."""
        ids = self.db.column("search/posted", term=fingerprint(memory))
        return list(self.memories(ids).values())

    def commit(
        self, request_id: str, plan: Callable[[], tuple[Change, str]], *, is_raw: bool = False
    ) -> str:
        """Plan and write a change, and give its answer. Every write of a record comes here.

        A request that has been committed before is only answered again.
        """

        def work() -> tuple[str, list[str] | None]:
            if receipt := self.db.value("receipts/get", id=request_id):
                return receipt, None
            change, answer = plan()
            self.before_commit(change)
            commit = Commit(
                sequence=self.sequence + 1,
                at=self.now(),
                request_id=request_id,
                answer=answer,
                change=change,
                is_raw=is_raw,
            )
            reworded = self._apply(commit)
            if self.journal:
                # The journal reaches the disk while the engine commits.
                recording.enter_context(self.journal(commit))
            return answer, reworded

        with self.db.lock, ExitStack() as recording:
            answer, reworded = self.db.atomically(work)
            if reworded is not None:
                self.sequence += 1
                self.on_new_text(reworded)
        return answer

    def replay(self, commit: Commit) -> None:
        """Write again what a safety copy holds."""
        with self.db.lock:
            self.db.atomically(lambda: self._apply(commit))
            self.sequence, self._latest = commit.sequence, max(self._latest, commit.at)

    def write_raw(self, question: RawQuery) -> Table:
        """Run a person's statement, and then put the index right."""
        with self.db.lock:
            # If we die in between, the next start mends it.
            self.db.set(_UNMENDED, "yes")
            try:
                answer = self.db.engine.write(question)
            except QueryError:
                self.db.set(_UNMENDED, "")
                raise
            self.mend()
        return answer

    def mend(self) -> None:
        """Take in what was written around us."""
        if not self.db.setting(_UNMENDED):
            return adoption.adopt(self.db)
        self.on_new_text(adoption.mend(self.db, self.keywords))
        self.commit(uuid.uuid4().hex, lambda: (Change(), "{}"), is_raw=True)
        return self.db.set(_UNMENDED, "")

    def rest(self) -> None:
        """Use a quiet moment to drop old receipts and to let the engine tidy up."""
        with self.db.lock:
            if latest := self.db.value("receipts/latest"):
                self.db.run("receipts/prune", before=fields.instant(latest) - RECEIPT_LIFE)
            self.db.settle()

    def _apply(self, commit: Commit) -> list[str]:
        change = commit.change
        before = self.memories([*(memory.id for memory in change.memories), *change.deleted])
        reworded = writing.apply(self.db, self.keywords, change, before)
        receipt = {"result": commit.answer, "written_at": commit.at, "sequence": commit.sequence}
        self.db.run("receipts/create", id=commit.request_id, **receipt)
        return reworded

    def _hop(
        self,
        query: str,
        ids: Collection[str],
        earliest: datetime | None,
        latest: datetime | None,
        types: Collection[RelationshipType],
        known_at: datetime | None,
    ) -> list[Row]:
        times = {"earliest": earliest, "latest": latest, "known_at": known_at}
        return (
            self.db.run(query, ids=list(ids), types=sorted(types) or None, **times) if ids else []
        )

    def _earlier(self, ids: Sequence[str], when: When) -> dict[str, Memory]:
        versions = self.versions(ids, when.text_at) if when.text_at else []
        return {version.memory.id: version.memory for version in reversed(versions)}


def _as_known(link: Relationship, known_at: datetime | None) -> Relationship:
    """Hide an end that had not been recorded yet."""
    facts = link.properties
    if known_at and facts.end_recorded_at and facts.end_recorded_at > known_at:
        facts.valid_until, facts.planned_until = facts.planned_until, None
        facts.end_recorded_at = facts.invalidated_by = None
    return link
