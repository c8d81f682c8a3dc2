"""Keeps the keyword index in step with the memories."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from memorygraph.models import access
from memorygraph.models.records import Memory
from memorygraph.store import rows
from memorygraph.store.database import Database
from memorygraph.text import analysis

# A larger write is indexed afterwards, many memories at a time, which is several times faster.
INLINE_LIMIT = 50
BULK_CHARACTERS = 8_000_000
_SETTING = "analyser"


class Postings(NamedTuple):
    """The terms that one entry has equally often in its heading, and in its body."""

    entry: int
    heading: int
    body: int
    length: int
    terms: list[str]


class KeywordIndex:
    """Terms, entries and postings. `behind` is true while some memory may be missing."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._backlog: list[str] = []
        self._can_load = "index/load_postings" in db.queries
        self.behind = True

    def check_analyser(self) -> None:
        """Start afresh if the index was built by other rules."""
        if self._db.setting(_SETTING) != analysis.VERSION:
            self.clear()

    def update(self, old: Sequence[Memory], new: Sequence[Memory]) -> None:
        """Replace memories' entries, inside the transaction that changes the memories."""
        self.forget([memory.id for memory in old])
        if self._can_load and (len(new) > INLINE_LIMIT or self.behind):
            self.behind = True
        else:
            self._add(new)
        if old:
            unused = {term for memory in old for term in _frequencies(memory)}
            self._db.run("index/delete_unused_terms", terms=sorted(unused))

    def forget(self, ids: Sequence[str]) -> None:
        """Take memories' entries out."""
        if ids:
            self._db.run("index/delete_entries", keys=[entry_key(key) for key in ids])

    def set_audiences(self, memories: Sequence[Memory]) -> None:
        """Follow a change in who may see these memories."""
        if memories:
            changed = [{"key": entry_key(m.id), **access.audience_of(m)} for m in memories]
            self._db.run("index/set_audiences", rows=changed)

    def catch_up(self) -> int:
        """Index one batch of the missing memories, and tell about how many remain."""
        with self._db.seeing(None):
            if not self.behind:
                return 0
            self._backlog = self._backlog or self._db.column("index/unindexed")
            if self._can_load and len(self._backlog) > INLINE_LIMIT:
                self._load()
            elif ids := self._take(100):
                self._db.atomically(lambda: self._add(self._missing(ids)))
            self._backlog = self._backlog or self._db.column("index/unindexed")
            self.behind = bool(self._backlog)
            return len(self._backlog)

    def finish(self) -> None:
        """Index all the missing memories."""
        while self.catch_up():
            pass

    def clear(self) -> None:
        """Empty the index, so that it is built anew."""
        with self._db.lock:
            self._db.clear("index/clear_keywords", _SETTING, analysis.VERSION)
            self._backlog, self.behind = [], True

    def _take(self, count: int) -> list[str]:
        ids, self._backlog = self._backlog[:count], self._backlog[count:]
        return ids

    def _missing(self, ids: list[str]) -> list[Memory]:
        indexed = self._db.column("index/indexed", keys=[entry_key(key) for key in ids])
        nodes = self._db.column("memories/get", ids=sorted({*ids} - {*indexed}))
        return [rows.to_memory(node) for node in nodes]

    def _load(self) -> None:
        # Each load rewrites the postings that are there, so the loads grow with the store.
        room = max(BULK_CHARACTERS, self._db.engine.size() // 16)
        lines: list[str] = []
        known: set[str] = set()
        # A bulk load cannot share a transaction with the nodes that it joins. While the setting
        # is blank, a crash leads to a rebuild instead of entries without postings.
        self._db.set(_SETTING, "")
        try:
            while self._backlog and room > 0:
                for *numbers, terms in self._add_nodes(self._missing(self._take(500)), known):
                    lines.append(" ".join([*map(str, numbers), *terms]))
                    room -= len(lines[-1])
            self._db.settle()
            self._db.run("index/load_postings", rows=lines)
        except BaseException:
            self.clear()
            raise
        self._db.set(_SETTING, analysis.VERSION)
        self._db.settle()

    def _add(self, memories: Sequence[Memory]) -> None:
        if postings := self._add_nodes(memories, set()):
            self._db.run("index/create_postings", rows=[row._asdict() for row in postings])

    def _add_nodes(self, memories: Sequence[Memory], known: set[str]) -> list[Postings]:
        """Create the entries, and the terms that are not `known`. Give what is to join them."""
        entries, postings = [], []
        terms: set[str] = set()
        for memory in memories:
            frequencies = _frequencies(memory)
            key, length = entry_key(memory.id), sum(body for _, body in frequencies.values())
            entry = {"key": key, "memory_id": memory.id, "length": length}
            entries.append(entry | access.audience_of(memory))
            groups = defaultdict(list)
            for term, counts in frequencies.items():
                groups[counts].append(term)
            postings += [Postings(key, *counts, length, group) for counts, group in groups.items()]
            terms.update(frequencies)
        if entries:
            terms -= known
            known |= terms
            if new := terms - set(self._db.column("index/known_terms", terms=list(terms))):
                self._db.run("index/create_terms", terms=sorted(new))
            self._db.run("index/create_entries", rows=entries)
        return postings


def entry_key(memory_id: str) -> int:
    """A number for a memory, which is much cheaper to group postings by than its id."""
    return int.from_bytes(hashlib.sha256(memory_id.encode()).digest()[:8]) >> 1


def fingerprint(memory: Memory) -> str:
    """A term that only memories with the same searchable text have. No query can produce it."""
    text = json.dumps([memory.title, memory.content, memory.summary, memory.tags, _files(memory)])
    return "=" + hashlib.sha256(text.encode()).hexdigest()[:11]


def _frequencies(memory: Memory) -> dict[str, tuple[int, int]]:
    """Count each term in the heading and in the body."""
    heading = analysis.terms(" ".join([memory.own_title, *memory.tags]))
    body = analysis.terms(" ".join([memory.summary or "", memory.content, *_files(memory)]))
    counted = {term: (0, count) for term, count in body.items()}
    counted |= {term: (count, body[term]) for term, count in heading.items()}
    return counted | {fingerprint(memory): (0, 0)}


def _files(memory: Memory) -> list[str]:
    return memory.context.files_involved if memory.context else []
