"""An open store: it hands out readers, and is the one place where records are written."""

import logging
import uuid
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

import pydantic

from memorygraph.deadline import Deadline
from memorygraph.disk import is_full, make_private_dir
from memorygraph.engines import opening
from memorygraph.engines.base import RawQuery, T
from memorygraph.errors import (
    BackendError,
    DiskFullError,
    QueryError,
    ReplacedStoreError,
    ValidationError,
)
from memorygraph.locations import Location
from memorygraph.models import fields
from memorygraph.models.changes import Origin
from memorygraph.models.records import Change, Commit, Memory
from memorygraph.models.requests import explain
from memorygraph.models.results import Table
from memorygraph.store import adoption, changes, removals, schema, writing
from memorygraph.store.database import Database
from memorygraph.store.keywords import KeywordIndex, is_index_failure
from memorygraph.store.passages import PassageIndex
from memorygraph.store.reader import Reader

RECEIPT_LIFE = timedelta(hours=1)
MAX_NOTES = 20
# The setting that says that a raw write has not been taken in yet.
_RAW_WRITE = "raw_write"

# Works out a change, and the answer to the request that asked for it.
Plan = Callable[[Reader], tuple[Change, str]]

log = logging.getLogger(__name__)


class Observers(NamedTuple):
    """What takes part in every commit."""

    # May add to a commit that is about to be written.
    before_commit: Callable[[Reader, Commit], None] | None = None
    # Records a commit outside the engine, and takes that back if the block inside fails.
    journal: Callable[[Commit], AbstractContextManager[None]] | None = None


NO_OBSERVERS = Observers()


class Store:
    """`sequence` is the number of the last commit."""

    def __init__(self, db: Database, observers: Observers = NO_OBSERVERS) -> None:
        self.db = db
        self.keywords = KeywordIndex(db)
        self.passages = PassageIndex(db)
        self.sequence = 0
        self._observers = observers

    @classmethod
    def open(cls, location: Location, observers: Observers = NO_OBSERVERS) -> "Store":
        """Open a store, or create it, and bring its schema up to date."""
        with ExitStack() as on_failure:
            store = cls._connect(location, observers, read_only=False)
            on_failure.callback(store.close)
            schema.migrate(store.db)
            store.db.find_link_types()
            store.keywords.check_rules()
            on_failure.pop_all()
        return store

    @classmethod
    def peek(cls, location: Location) -> "Store":
        """Open a store as it is, without changing it."""
        return cls._connect(location, NO_OBSERVERS, read_only=True)

    @classmethod
    def _connect(cls, location: Location, observers: Observers, *, read_only: bool) -> "Store":
        if location.path:
            make_private_dir(location.path.parent)
        with ExitStack() as on_failure:
            connect = partial(opening.connect, location, read_only=read_only)
            store = cls(Database(connect, partial(_check_writable, location, read_only)), observers)
            on_failure.callback(store.close)
            if not schema.is_new(store.db):
                for latest in store.db.read(lambda session: session.run("receipts/latest")):
                    store.sequence = latest["sequence"] or 0
                    store.db.clock.advance_to(fields.instant(latest["written_at"] or fields.now()))
            on_failure.pop_all()
        return store

    def close(self) -> None:
        self.db.close()

    def now(self) -> datetime:
        return self.db.clock.now()

    def read(
        self,
        work: Callable[[Reader], T],
        sees: Sequence[str] | None = None,
        deadline: Deadline | None = None,
    ) -> T:
        """Let `work` read one consistent state, beside other readers and the writer."""
        return self.db.read(lambda session: work(Reader(session)), sees, deadline)

    def setting(self, name: str) -> str | None:
        return self.read(lambda reader: reader.setting(name))

    def set(self, settings: dict[str, str]) -> None:
        """Change settings that matter only to this file, and so are not journalled."""
        self.db.write(lambda session: writing.save_settings(session, settings))

    def commit(
        self,
        plan: Plan,
        request_id: str = "",
        sees: Sequence[str] | None = None,
        deadline: Deadline | None = None,
        *,
        is_raw: bool = False,
        origin: Origin | None = None,
    ) -> str:
        """Plan and write a change, and give its answer.

        A request that has been committed before is only answered again. A change that has an
        `origin` is logged, so that it can be undone.
        """
        request_id = request_id or uuid.uuid4().hex
        with self.db.writing:
            return self._despite_index(
                lambda: self._commit(plan, request_id, sees, deadline, is_raw, origin)
            )

    def replay(self, commit: Commit) -> None:
        """Write again what a backup holds."""

        def work(reader: Reader) -> None:
            self._apply(reader, commit, reader.memories(commit.change.possibly_stored))

        with self.db.writing:
            self._despite_index(lambda: self.db.write(lambda session: work(Reader(session))))
            self.sequence = commit.sequence
            self.db.clock.advance_to(commit.at)

    def write_raw(self, raw: RawQuery) -> Table:
        """Run a person's statement, and then put the index right."""
        with self.db.writing:
            self.keywords.flush()
            # If we die in between, the next start finishes the job.
            self.set({_RAW_WRITE: "yes"})
            try:
                answer = self.db.write_raw(raw)
            except QueryError:
                self.set({_RAW_WRITE: ""})
                raise
            answer.notes = self.adopt()[:MAX_NOTES]
        return answer

    def adopt(self) -> list[str]:
        """Take in what a raw query or memorygraphMCP wrote, and name the invalid values."""
        notes: list[str] = []
        adoption.complete_records(self.db)
        if self.setting(_RAW_WRITE):
            self.passages.enqueue(adoption.correct_index(self.db, self.keywords, notes))
            self.commit(lambda _: (Change(), "{}"), is_raw=True)
            self.set({_RAW_WRITE: ""})
        return notes

    def prune(self) -> None:
        """Drop old receipts and logged changes, and the terms that no memory has."""
        self.keywords.delete_unused_terms()
        if latest := self.db.read(lambda session: session.value("receipts/latest")):
            before = fields.instant(latest) - RECEIPT_LIFE
            self.db.write(lambda session: session.run("receipts/prune", before=before))
            self.db.write(lambda session: changes.prune(Reader(session)))
        if not self._observers.journal:
            self.db.write(removals.prune)

    def _despite_index(self, write: Callable[[], T]) -> T:
        """The index is derived, and must not stand in a write's way."""
        try:
            return write()
        except BackendError as error:
            if not is_index_failure(error):
                raise
            log.exception("The search index failed in a write, and will be built again")
        self.keywords.abandon()
        self.passages.abandon()
        return write()

    def _commit(
        self,
        plan: Plan,
        request_id: str,
        sees: Sequence[str] | None,
        deadline: Deadline | None,
        is_raw: bool,
        origin: Origin | None,
    ) -> str:
        def work(reader: Reader) -> tuple[str, list[str] | None]:
            if receipt := reader.session.value("receipts/get", id=request_id):
                return receipt, None
            change, answer = plan(reader)
            commit = Commit(
                sequence=self.sequence + 1,
                at=self.now(),
                request_id=request_id,
                answer=answer,
                change=change,
                is_raw=is_raw,
            )
            _check_readable(commit)
            reader = reader.seeing(None)
            before = reader.memories(change.possibly_stored)
            if origin:
                commit.logged = changes.describe(reader, commit, before, origin)
                commit.removed = changes.doomed(reader, change)
            if self._observers.before_commit:
                self._observers.before_commit(reader, commit)
            reworded = self._apply(reader, commit, before)
            reader.session.deadline.check()
            if self._observers.journal:
                # The journal reaches the disk while the engine commits.
                recording.enter_context(self._observers.journal(commit))
            elif commit.logged and commit.removed:
                removals.add(reader.session, commit.logged, commit.removed)
            return answer, reworded

        with ExitStack() as recording:
            answer, reworded = self.db.write(lambda session: work(Reader(session)), sees, deadline)
        if reworded is not None:
            self.sequence += 1
            self.passages.enqueue(reworded)
        return answer

    def _apply(self, reader: Reader, commit: Commit, before: dict[str, Memory]) -> list[str]:
        reworded = writing.apply(reader, commit.change, before, self.keywords, self.passages)
        receipt = {"result": commit.answer, "written_at": commit.at, "sequence": commit.sequence}
        reader.session.run("receipts/create", id=commit.request_id, **receipt)
        if commit.logged:
            changes.add(reader, commit.logged)
        return reworded


def _check_writable(location: Location, is_read_only: bool) -> None:
    """An engine that runs out of room in a write must be restarted, so no such write is begun."""
    if location.path and is_full(location.path.parent):
        raise DiskFullError.of(location.path.parent)
    if is_read_only:
        raise ReplacedStoreError(f"{location.shown} must be opened again for writing. Try again.")


def _check_readable(commit: Commit) -> None:
    """What could not be read back would break every later backup and repair."""
    try:
        Commit.model_validate_json(commit.model_dump_json())
    except pydantic.ValidationError as error:
        raise ValidationError(f"Validation error: {explain(error)}") from None
