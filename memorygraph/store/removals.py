"""Keeps what was deleted in the graph itself, for a store that has no journal to undo it from."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from memorygraph.models.changes import Write
from memorygraph.models.records import Change
from memorygraph.store.changes import KEPT_FOR
from memorygraph.store.database import Database
from memorygraph.store.session import Session

BATCH = 20


def add(session: Session, write: Write, removed: Change) -> None:
    session.run("removals/create", id=write.id, at=write.at, records=removed.model_dump_json())


def of(session: Session, ids: Sequence[str]) -> dict[str, Change]:
    """By the id of each write, the records that it deleted, if they are still kept."""
    found = session.run("removals/get", ids=ids) if ids else []
    return {row["id"]: Change.model_validate_json(row["records"]) for row in found}


def every(db: Database) -> Iterator[tuple[str, Change]]:
    """Each write's id with the records that it deleted, the oldest first."""
    ids = db.read(lambda session: session.column("removals/ids"))
    for start in range(0, len(ids), BATCH):
        batch = ids[start : start + BATCH]
        found = db.read(partial(of, ids=batch))
        yield from ((key, found[key]) for key in batch if key in found)


def rewrite(db: Database, alter: Callable[[Change], Change]) -> None:
    def replace(key: str, records: Change, session: Session) -> None:
        session.run("removals/replace", id=key, records=records.model_dump_json())

    for key, removed in every(db):
        if (altered := alter(removed)) != removed:
            db.write(partial(replace, key, altered))


def prune(session: Session) -> None:
    session.run("removals/prune", before=session.now - KEPT_FOR)
