"""Turns a change into queries, and keeps the search index in step."""

import itertools
from collections.abc import Collection, Iterable, Sequence
from operator import attrgetter

from memorygraph.engines.base import Row
from memorygraph.models.access import audience_of
from memorygraph.models.kinds import RelationshipType
from memorygraph.models.records import Change, Memory, Relationship
from memorygraph.store import rows
from memorygraph.store.database import Database
from memorygraph.store.keywords import KeywordIndex, fingerprint

_TYPE = attrgetter("type")


def apply(
    db: Database, index: KeywordIndex, change: Change, before: dict[str, Memory]
) -> list[str]:
    """Write a change inside a transaction, and list the memories that have new text.

    `before` holds those of the change's memories that are stored.
    """
    _save(db, "memories", map(rows.from_memory, change.memories), before)
    if change.versions:
        db.run("versions/save", rows=[rows.from_version(v) for v in change.versions])
    _save_links(db, change.links)
    for kind, group in itertools.groupby(sorted(change.deleted_links, key=_TYPE), _TYPE):
        db.run(
            "links/delete", kind, rows=[{"id": k.id, "from_id": k.from_memory_id} for k in group]
        )
    if change.deleted:
        db.run("memories/delete", ids=change.deleted)
        db.run("versions/delete", ids=change.deleted)
    for name, value in change.settings.items():
        if value:
            db.set(name, value)
    if blank := [name for name, value in change.settings.items() if not value]:
        db.run("meta/delete", names=blank)

    edited = [memory for memory in change.memories if memory.id in before]
    index.set_audiences([m for m in edited if audience_of(m) != audience_of(before[m.id])])
    same = {m.id for m in edited if fingerprint(m) == fingerprint(before[m.id])}
    reworded = [memory for memory in change.memories if memory.id not in same]
    stale = [memory for memory in before.values() if memory.id not in same]
    index.update(stale, reworded)
    if stale:
        db.run("index/delete_passages", ids=[memory.id for memory in stale])
    return [memory.id for memory in reworded]


def _save_links(db: Database, links: Sequence[Relationship]) -> None:
    if links:
        leaving = db.column("links/leaving", ids=sorted({link.from_memory_id for link in links}))
        stored = {edge["id"] for edge in leaving}
        for kind, group in itertools.groupby(sorted(links, key=_TYPE), _TYPE):
            _save(db, "links", map(rows.from_link, group), stored, kind)


def _save(
    db: Database,
    subject: str,
    records: Iterable[Row],
    stored: Collection[str],
    link_type: RelationshipType | None = None,
) -> None:
    batches: dict[str, list[Row]] = {}
    for row in records:
        batches.setdefault("replace" if row["id"] in stored else "create", []).append(row)
    for verb, batch in batches.items():
        db.run(f"{subject}/{verb}", link_type, rows=batch)
