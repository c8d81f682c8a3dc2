"""The graph of memories: reads by id and by time, and the one place where it is written."""

import itertools
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from memorygraph.engines.base import Row
from memorygraph.engines.ladybug import Ladybug
from memorygraph.errors import MemoryNotFoundError
from memorygraph.models import fields
from memorygraph.models.kinds import RelationshipType
from memorygraph.models.records import (
    Arrow,
    Change,
    Memory,
    Relationship,
    Step,
    Version,
    title_from,
)
from memorygraph.settings import make_private_dir
from memorygraph.store import migrations, rows
from memorygraph.store.database import Database
from memorygraph.store.keywords import KeywordIndex, fingerprint

RECEIPT_LIFE = timedelta(hours=1)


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
        migrations.apply(db)
        self.keywords = KeywordIndex(db)
        # Told the ids of the memories whose searchable text a write has changed.
        self.on_new_text: Callable[[list[str]], None] = lambda _: None
        self.writes = 0
        latest = db.value("receipts/latest")
        self._latest = fields.instant(latest) if latest else fields.now()

    @classmethod
    def open(cls, path: Path) -> "Store":
        """Open the store in a file, or create it."""
        make_private_dir(path.parent)
        if path.is_file() and path.stat().st_size:
            # Opening for writing can change the file, so a store is inspected without that first.
            inspected = Ladybug(path, read_only=True)
            try:
                migrations.pending(Database(inspected))
            finally:
                inspected.close()
        engine = Ladybug(path)
        try:
            return cls(Database(engine))
        except BaseException:
            engine.close()
            raise

    def close(self) -> None:
        with self.db.lock:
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
        self, links: Iterable[Arrow], when: When = PRESENT, also: Iterable[str] = ()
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

    def apply(self, change: Change) -> None:
        """Write a change and keep the index in step. Every write comes here, in a transaction."""
        before = self.memories([*(memory.id for memory in change.memories), *change.deleted])
        self._save("memories", map(rows.from_memory, change.memories), before)
        if change.versions:
            self.db.run("versions/save", rows=[rows.from_version(v) for v in change.versions])
        self._save_links(change.links)
        if change.deleted:
            self.db.run("memories/delete", ids=change.deleted)
            self.db.run("versions/delete", ids=change.deleted)

        reworded = [
            memory
            for memory in change.memories
            if memory.id not in before or fingerprint(memory) != fingerprint(before[memory.id])
        ]
        stale = [before[i] for i in [*(m.id for m in reworded), *change.deleted] if i in before]
        self.keywords.update(stale, reworded)
        if stale:
            self.db.run("index/delete_passages", ids=[memory.id for memory in stale])
        self.writes += 1
        self.on_new_text([memory.id for memory in reworded])

    def receipt(self, request_id: str) -> str | None:
        """The answer to a request that has already been committed."""
        result: str | None = self.db.value("receipts/get", id=request_id)
        return result

    def keep_receipt(self, request_id: str, result: str) -> None:
        """Note a request's answer, in the transaction of its write."""
        self.db.run("receipts/create", id=request_id, result=result, written_at=self.now())

    def rest(self) -> None:
        """Use a quiet moment to drop old receipts and to let the engine tidy up."""
        with self.db.lock:
            if latest := self.db.value("receipts/latest"):
                self.db.run("receipts/prune", before=fields.instant(latest) - RECEIPT_LIFE)
            self.db.settle()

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

    def _save_links(self, links: Sequence[Relationship]) -> None:
        if not links:
            return
        stored = {link.id for link in self.links_leaving(link.from_memory_id for link in links)}
        by_type = sorted(links, key=lambda link: link.type)
        for kind, group in itertools.groupby(by_type, key=lambda link: link.type):
            self._save("links", map(rows.from_link, group), stored, kind)

    def _save(
        self,
        subject: str,
        records: Iterable[Row],
        stored: Collection[str],
        link_type: RelationshipType | None = None,
    ) -> None:
        batches: dict[str, list[Row]] = {}
        for row in records:
            batches.setdefault("replace" if row["id"] in stored else "create", []).append(row)
        for verb, batch in batches.items():
            self.db.run(f"{subject}/{verb}", link_type, rows=batch)


def _as_known(link: Relationship, known_at: datetime | None) -> Relationship:
    """Hide an end that had not been recorded yet."""
    facts = link.properties
    if known_at and facts.end_recorded_at and facts.end_recorded_at > known_at:
        facts.valid_until, facts.planned_until = facts.planned_until, None
        facts.end_recorded_at = facts.invalidated_by = None
    return link
