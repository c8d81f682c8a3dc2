"""Keeps the keyword index in step with the memories."""

import logging
from collections.abc import Sequence

from memorygraph.errors import BackendError
from memorygraph.models import access
from memorygraph.models.records import Memory
from memorygraph.rules.recognising import is_rule
from memorygraph.store import postings
from memorygraph.store.database import Database
from memorygraph.store.postings import Postings, batched, entry_key, text_size
from memorygraph.store.reader import Reader
from memorygraph.store.session import Session
from memorygraph.text import analysis

# A larger write is indexed afterwards by a bulk load, which is several times faster.
INLINE_MEMORIES = 50
INLINE_CHARACTERS = 60_000
BULK_CHARACTERS = 8_000_000
# These bound the work, and so the memory, of one transaction and of one statement.
BATCH_CHARACTERS = 500_000
STATEMENT_TERMS = 5000
# So many new memories may wait to be indexed together, which costs much less than one by one.
MAX_WAITING = 24
# A server empties an index this many memories at a time, since a transaction must fit in memory.
CLEARED_AT_ONCE = 500
# The setting that names the rules by which the index was built. Blank, it must be built again.
_RULES = "analyser"

log = logging.getLogger(__name__)


class KeywordIndex:
    """Terms, entries and postings. `is_behind` while some memory may be missing.

    An index that is not `is_sound` is left alone by writes, and built again by `catch_up`.

    In an embedded store, a few new memories are `waiting` until a search or a chore calls `flush`.
    After a crash they are found like any that are missing.
    """

    def __init__(self, db: Database) -> None:
        self._db = db
        self._can_load = "index/load_postings" in db.queries
        self._backlog: list[str] = []
        # The terms that edits and deletions may have left without a memory.
        self._suspects: set[str] = set()
        self.is_sound = self.is_behind = True
        self.waiting: tuple[Memory, ...] = ()

    def check_rules(self) -> None:
        """Start afresh if the index was built by other rules."""
        rules = self._db.read(lambda session: Reader(session).setting(_RULES))
        self.is_sound = rules == analysis.VERSION
        if not self.is_sound and not self._can_load:
            # Other processes on a server go on indexing their writes, and so must we.
            self.clear()

    def update(self, session: Session, old: Sequence[Memory], new: Sequence[Memory]) -> None:
        """Replace memories' entries, inside the transaction that changes the memories."""
        if not self.is_sound:
            return
        self.forget(session, [memory.id for memory in old])
        self._suspects.update(term for memory in old for term in postings.frequencies(memory))
        if self._can_load and (self.is_behind or not _is_small(new)):
            self.is_behind = True
        elif self._can_load and _may_wait([*self.waiting, *new]) and not any(map(is_rule, new)):
            self.waiting += tuple(new)
        else:
            _add(session, new)

    def flush(self) -> None:
        """Index the memories that are waiting."""
        if not (wanted := self.waiting):
            return
        with self._db.writing:
            # Another thread may have done it meanwhile. What came later need not hold this one up.
            if not self.waiting or self.waiting[0] is not wanted[0]:
                return
            try:
                if self.is_sound:
                    self._add_missing([memory.id for memory in self.waiting])
            except BackendError as error:
                if not is_index_failure(error):
                    raise
                log.exception("The keyword index failed, and will be built again")
                self.abandon()
            self.waiting = ()

    def forget(self, session: Session, ids: Sequence[str]) -> None:
        """Take memories' entries out."""
        if ids and self.is_sound:
            session.run("index/delete_entries", keys=[entry_key(key) for key in ids])

    def set_audiences(self, session: Session, memories: Sequence[Memory]) -> None:
        """Follow a change in who may see these memories."""
        if memories and self.is_sound:
            changed = [{"key": entry_key(m.id), **access.audience_of(m)} for m in memories]
            session.run("index/set_audiences", rows=changed)

    def catch_up(self) -> int:
        """Index one batch of the missing memories, and tell about how many remain."""
        if not self.is_behind:
            return 0
        with self._db.writing:
            if not self.is_sound:
                self.clear()
            self._backlog = self._backlog or self._unindexed()
            leading = self._missing(self._backlog[: INLINE_MEMORIES + 1])
            if self._can_load and not _is_small(leading):
                self._load()
            else:
                del self._backlog[: INLINE_MEMORIES + 1]
                for batch in batched(leading, text_size, INLINE_CHARACTERS):
                    self._add_missing([memory.id for memory in batch])
            self._backlog = self._backlog or self._unindexed()
            self.is_behind = bool(self._backlog)
            return len(self._backlog)

    def finish(self) -> None:
        """Index all the missing memories."""
        self.flush()
        while self.catch_up():
            pass

    def clear(self) -> None:
        """Empty the index, so that it is built anew."""
        with self._db.alone():
            self.abandon()
            if self._can_load:
                self._db.write(lambda session: session.run("index/clear_keywords"))
            else:
                self._delete_entries()
            self._set_rules(analysis.VERSION)
            self._backlog, self.is_sound = [], True
            if not self._can_load:
                self.delete_all_unused_terms()
            self._db.checkpoint()

    def abandon(self) -> None:
        """Stop trusting the index, in this process and in the next."""
        self.is_sound, self.is_behind = False, True
        self._set_rules("")

    def delete_unused_terms(self) -> None:
        """Counting a common term's postings is slow, so this is not done in the write."""
        while self._suspects and self.is_sound:
            with self._db.writing:
                terms = [self._suspects.pop() for _ in range(min(500, len(self._suspects)))]
                self._db.write(lambda s: s.run("index/delete_unused_terms", terms=terms))  # noqa: B023

    def delete_all_unused_terms(self) -> None:
        """Also delete those that another process, or one that was killed, has left."""
        with self._db.writing:
            self._suspects.update(self._db.read(lambda s: s.column("index/unused_terms")))
        self.delete_unused_terms()

    def faults(self) -> tuple[int, int]:
        """Count the memories that the index lacks, and the entries that it has too many."""

        def count(session: Session) -> tuple[int, int]:
            missing = len(session.column("index/unindexed"))
            return missing, session.value("search/corpus") + missing - Reader(session).count()

        with self._db.writing:
            self.finish()
            return self._db.read(count)

    def _delete_entries(self) -> None:
        keys = self._db.read(lambda session: session.column("index/entry_keys"))
        for batch in batched(keys, lambda _: 1, CLEARED_AT_ONCE):
            self._db.write(lambda session: session.run("index/delete_entries", keys=batch))  # noqa: B023

    def _unindexed(self) -> list[str]:
        return self._db.read(lambda session: session.column("index/unindexed"))

    def _missing(self, ids: list[str]) -> list[Memory]:
        return self._db.read(lambda session: _without_entries(session, ids)) if ids else []

    def _add_missing(self, ids: list[str]) -> None:
        self._db.write(lambda session: _add(session, _without_entries(session, ids)))

    def _set_rules(self, rules: str) -> None:
        self._db.write(lambda session: session.run("meta/set", name=_RULES, value=rules))

    def _load(self) -> None:
        # Each load rewrites the postings that are there, so the loads grow with the store.
        room = max(BULK_CHARACTERS, self._db.engine.size() // 16)
        lines: list[str] = []
        known: set[str] = set()
        # A bulk load cannot share a transaction with the nodes that it joins. If it is cut short,
        # the index is built again, instead of keeping entries without postings.
        self.abandon()
        while self._backlog and room > 0:
            ids, self._backlog = self._backlog[:200], self._backlog[200:]
            for batch in batched(self._missing(ids), text_size, BATCH_CHARACTERS):
                if room <= 0:
                    self._backlog += [memory.id for memory in batch]
                    continue
                for *numbers, terms in self._db.write(lambda s: _add_nodes(s, batch, known)):  # noqa: B023
                    lines.append(" ".join([*map(str, numbers), *terms]))
                    room -= len(lines[-1])
        with self._db.alone() as session:
            self._db.checkpoint()
            session.run("index/load_postings", rows=lines)
            # A load is not in the engine's log, and so lasts only from the next checkpoint on.
            self._db.checkpoint()
        self._set_rules(analysis.VERSION)
        self.is_sound = True
        self._db.release_memory()


def is_index_failure(error: BackendError) -> bool:
    return str(error.details.get("query")).startswith(("index/", "search/"))


def _is_small(memories: Sequence[Memory]) -> bool:
    return len(memories) <= INLINE_MEMORIES and sum(map(text_size, memories)) <= INLINE_CHARACTERS


def _may_wait(memories: Sequence[Memory]) -> bool:
    return len(memories) <= MAX_WAITING and _is_small(memories)


def _without_entries(session: Session, ids: list[str]) -> list[Memory]:
    indexed = session.column("index/indexed", keys=[entry_key(key) for key in ids])
    return list(Reader(session).memories(sorted({*ids} - {*indexed})).values())


def _add(session: Session, memories: Sequence[Memory]) -> None:
    rows = _add_nodes(session, memories, set())
    for batch in batched(rows, lambda row: len(row.terms), STATEMENT_TERMS):
        session.run("index/create_postings", rows=[row._asdict() for row in batch])


def _add_nodes(session: Session, memories: Sequence[Memory], known: set[str]) -> list[Postings]:
    """Create the entries, and the terms that are not `known`. Give what is to join them."""
    entries, rows = [], []
    for memory in memories:
        own = postings.build(memory)
        entry = {"key": own[0].entry, "memory_id": memory.id, "length": own[0].length}
        entries.append(entry | access.audience_of(memory))
        rows += own
    terms = {term for row in rows for term in row.terms} - known
    known |= terms
    for batch in batched(sorted(terms), lambda _: 1, STATEMENT_TERMS):
        if new := set(batch) - set(session.column("index/known_terms", terms=batch)):
            session.run("index/create_terms", terms=sorted(new))
    if entries:
        session.run("index/create_entries", rows=entries)
    return rows
