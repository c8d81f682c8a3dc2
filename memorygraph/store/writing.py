"""Turns a change into queries, and keeps the search index in step."""

import itertools
from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import attrgetter

from memorygraph.engines.base import Row
from memorygraph.models.access import audience_of
from memorygraph.models.records import Change, Memory, Relationship
from memorygraph.store import rows
from memorygraph.store.keywords import KeywordIndex
from memorygraph.store.passages import PassageIndex
from memorygraph.store.postings import fingerprint
from memorygraph.store.reader import Reader
from memorygraph.store.session import Session

_TYPE = attrgetter("type")


def apply(
    reader: Reader,
    change: Change,
    before: Mapping[str, Memory],
    keywords: KeywordIndex,
    passages: PassageIndex,
) -> list[str]:
    """Write a change inside a transaction, and list the memories that have new text.

    `before` has the stored memories that it replaces or deletes.
    """
    session = reader.session
    _save(session, "memories", map(rows.from_memory, change.memories), before)
    shelve(session, [memory.id for memory in change.memories])
    if change.versions:
        session.run("versions/save", rows=[rows.from_version(v) for v in change.versions])
    _save_links(reader, change.links)
    for kind, group in itertools.groupby(sorted(change.deleted_links, key=_TYPE), _TYPE):
        doomed = [{"id": link.id, "from_id": link.from_memory_id} for link in group]
        session.run("links/delete", TYPE=kind, rows=doomed)
    if change.deleted:
        session.run("memories/delete", ids=change.deleted)
        session.run("versions/delete", ids=change.deleted)
    save_settings(session, change.settings)

    edited = [memory for memory in change.memories if memory.id in before]
    moved = [m for m in edited if audience_of(m) != audience_of(before[m.id])]
    keywords.set_audiences(session, moved)
    same = {m.id for m in edited if fingerprint(m) == fingerprint(before[m.id])}
    reworded = [memory for memory in change.memories if memory.id not in same]
    stale = [memory for memory in before.values() if memory.id not in same]
    keywords.update(session, stale, reworded)
    passages.forget(session, [memory.id for memory in stale])
    return [memory.id for memory in reworded]


def shelve(session: Session, ids: Sequence[str]) -> None:
    """Derive the properties that only an engine's own indexes need."""
    if ids and "index/shelve" in session.shared.queries:
        session.run("index/shelve", ids=ids)


def save_settings(session: Session, settings: Mapping[str, str]) -> None:
    """A blank value removes a setting."""
    for name, value in settings.items():
        if value:
            session.run("meta/set", name=name, value=value)
    if blank := [name for name, value in settings.items() if not value]:
        session.run("meta/delete", names=blank)


def _save_links(reader: Reader, links: Sequence[Relationship]) -> None:
    if not links:
        return
    session, sources = reader.session, sorted({link.from_memory_id for link in links})
    stored = {edge["id"] for edge in session.column("links/leaving", ids=sources)}
    if session.shared.link_types is not None:
        session.shared.link_types |= {link.type for link in links}
    for kind, group in itertools.groupby(sorted(links, key=_TYPE), _TYPE):
        _save(session, "links", map(rows.from_link, group), stored, TYPE=kind)


def _save(
    session: Session, subject: str, records: Iterable[Row], stored: Collection[str], **slots: str
) -> None:
    batches: dict[str, list[Row]] = {}
    for row in records:
        batches.setdefault("replace" if row["id"] in stored else "create", []).append(row)
    for verb, batch in batches.items():
        session.run(f"{subject}/{verb}", rows=batch, **slots)
