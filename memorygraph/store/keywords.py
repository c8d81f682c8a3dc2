"""Keeps the keyword index in step with the memories."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence

from memorygraph.models.records import Memory
from memorygraph.store import rows
from memorygraph.store.database import Database
from memorygraph.text import analysis

# A larger write is indexed afterwards, many memories at a time, which is several times faster.
INLINE_LIMIT = 50
BULK_CHARACTERS = 2_000_000
_SETTING = "analyser"


class KeywordIndex:
    """Terms, entries and postings. `behind` is true while some memory may be missing."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._backlog: list[str] = []
        self.behind = True
        if db.setting(_SETTING) != analysis.VERSION:
            self.clear()

    def update(self, old: Sequence[Memory], new: Sequence[Memory]) -> None:
        """Replace memories' entries, inside the transaction that changes the memories."""
        if old:
            self._db.run("index/delete_entries", keys=[entry_key(memory.id) for memory in old])
        if len(new) > INLINE_LIMIT or self.behind:
            self.behind = True
        elif new:
            self._add(new, "index/create_postings")
        if old:
            unused = {term for memory in old for term in _frequencies(memory)}
            self._db.run("index/delete_unused_terms", terms=sorted(unused))

    def catch_up(self) -> int:
        """Index one batch of the missing memories, and tell about how many remain."""
        with self._db.lock:
            if not self.behind:
                return 0
            self._backlog = self._backlog or self._db.column("index/unindexed")
            batch: list[Memory] = []
            size = 0
            while self._backlog and size < BULK_CHARACTERS:
                ids, self._backlog = self._backlog[:100], self._backlog[100:]
                found = [rows.to_memory(node) for node in self._db.column("memories/get", ids=ids)]
                batch += found
                size += sum(len(memory.content) + 200 for memory in found)
            if len(batch) > INLINE_LIMIT:
                self._load(batch)
            elif batch:
                with self._db.transaction():
                    self._add(batch, "index/create_postings")
            self._backlog = self._backlog or self._db.column("index/unindexed")
            self.behind = bool(self._backlog)
            return len(self._backlog)

    def clear(self) -> None:
        """Empty the index, so that it is built anew."""
        with self._db.lock:
            with self._db.transaction():
                self._db.run("index/clear_keywords")
                self._db.set(_SETTING, analysis.VERSION)
            self._db.settle()
            self._backlog, self.behind = [], True

    def _load(self, memories: Sequence[Memory]) -> None:
        # A bulk load cannot share a transaction with the nodes that it joins. While the setting
        # is blank, a crash leads to a rebuild instead of entries without postings.
        self._db.set(_SETTING, "")
        try:
            self._add(memories, "index/load_postings")
        except BaseException:
            self.clear()
            raise
        self._db.set(_SETTING, analysis.VERSION)
        self._db.settle()

    def _add(self, memories: Sequence[Memory], post_query: str) -> None:
        entries, postings = [], []
        terms: set[str] = set()
        for memory in memories:
            frequencies = _frequencies(memory)
            key, length = entry_key(memory.id), sum(body for _, body in frequencies.values())
            entries.append({"key": key, "memory_id": memory.id, "length": length})
            groups = defaultdict(list)
            for term, counts in frequencies.items():
                groups[counts].append(term)
            postings += [
                {"entry": key, "heading": heading, "body": body, "length": length, "terms": group}
                for (heading, body), group in groups.items()
            ]
            terms.update(frequencies)
        terms -= set(self._db.column("index/known_terms", terms=list(terms)))
        if terms:
            self._db.run("index/create_terms", terms=sorted(terms))
        self._db.run("index/create_entries", rows=entries)
        self._db.run(post_query, rows=postings)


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
    counted = {term: (heading[term], body[term]) for term in heading.keys() | body.keys()}
    return counted | {fingerprint(memory): (0, 0)}


def _files(memory: Memory) -> list[str]:
    return memory.context.files_involved if memory.context else []
