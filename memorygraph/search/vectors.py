"""Keeps every memory's vectors up to date in the background, and searches them."""

import itertools
import logging
import threading
import time
from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from memorygraph.catalogue import VECTOR_SIZE
from memorygraph.models.records import Memory
from memorygraph.store import search
from memorygraph.store.passages import Passages
from memorygraph.store.reader import Reader
from memorygraph.store.search import Filter, Nearness
from memorygraph.store.store import Store
from memorygraph.text.model_files import DEFAULT_MODEL

if TYPE_CHECKING:
    from memorygraph.text.embedding import Model

BATCH = 24
RETRY_SECONDS = 120
# Recall waits this long for a model on disk to load, or for the last few writes to be embedded.
LOAD_WAIT_SECONDS = 3.0
FRESH_WAIT_SECONDS = 0.5
FRESH = BATCH
# For this long after an agent's call, a few memories wait to be embedded, and a longer backlog is
# worked on only a third of the time.
GIVE_WAY_SECONDS = 0.2
PAUSE_WAIT_SECONDS = 0.5
# One model's vectors of one text differ by less than this between two kinds of processor.
SAME_VECTOR = 0.98

log = logging.getLogger(__name__)


class Vectors:
    """The embedding model and its work. Nothing is loaded until a caller wants embeddings."""

    def __init__(self, store: Store, cache: Path) -> None:
        self._store, self._index = store, store.passages
        self._cache = cache
        self._changed = store.passages.changed
        self._wanted: str | None = None
        self._loaded_by = 0.0
        self._gives_way_until = 0.0
        self._closed = False
        self._searchers = ThreadPoolExecutor(4, "meaning")
        self.model: Model | None = None
        self.name: str = self._index.model() or DEFAULT_MODEL
        self.state = "not started"
        threading.Thread(target=self._work, name="embedding", daemon=True).start()

    @property
    def pending(self) -> Collection[str]:
        """The memories without vectors. They are known once a model is wanted."""
        return self._index.pending

    @property
    def is_busy(self) -> bool:
        """Whether memories are being embedded right now."""
        return bool(self.model and self.pending)

    def want(self, name: str | None) -> None:
        """Use this model. Without a name, keep the one that the store was embedded with."""
        name = name or self.name
        if name == self._wanted:
            return
        self._index.follow()
        with self._changed:
            self.name = self._wanted = name
            self.model, self.state = None, "loading the model; recall uses keywords meanwhile"
            self._loaded_by = time.monotonic() + LOAD_WAIT_SECONDS
            self._changed.notify_all()

    def clear(self) -> None:
        """Drop all vectors, so that they are computed anew."""
        self._index.clear(self.name if self.model else self._index.model() or "")

    def close(self) -> None:
        with self._store.db.writing, self._changed:
            self._closed = True
            self._changed.notify_all()

    def await_fresh(self) -> None:
        """Wait a moment, if that is enough for the latest memories to be found by meaning."""
        with self._changed:
            self._changed.wait_for(lambda: self.model, self._loaded_by - time.monotonic())
            if self.model and len(self.pending) <= FRESH:
                self._gives_way_until, latest = 0, set(self.pending)
                self._changed.notify_all()
                self._changed.wait_for(lambda: latest.isdisjoint(self.pending), FRESH_WAIT_SECONDS)

    def give_way(self) -> None:
        """Leave most of the processor to a call that is beginning."""
        self._gives_way_until = time.monotonic() + GIVE_WAY_SECONDS

    def trust(self, text: str) -> float:
        """How far the cosines of a query mean anything, from 0 to 1."""
        model = self.model
        return model.familiarity(text) if model else 0

    @contextmanager
    def searching(
        self, reader: Reader, text: str, among: Filter, limit: int
    ) -> Iterator[Future[list[Nearness]]]:
        """Find the passages nearest in meaning during the block. None are found without a model."""
        model = self.model if self._index.is_sound and text.strip() else None

        def nearest(second: Reader) -> list[Nearness]:
            try:
                vector = model.query(text) if model else None
            except Exception:
                log.exception("The query could not be embedded")
                return []
            if not model or not vector:
                return []
            passages = search.by_meaning(second, vector, among, limit)
            return [near._replace(cosine=model.calibrated(near.cosine)) for near in passages]

        found = search.beside(reader, self._searchers, nearest)
        try:
            yield found
        finally:
            wait([found])

    def take(self, model: str, passages: Mapping[str, Passages]) -> None:
        """Keep vectors that another store computed, unless this one uses another model."""
        with self._store.db.writing:
            if not self._index.model() and self._wanted in (None, model):
                self._index.clear(model)
                self.name = model
            if self._index.model() == model:
                self._index.save(passages, outdated=lambda _: set())

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(
                    lambda: self._closed or (self.pending if self.model else self._wanted)
                )
                self._await_pause()
                if self._closed:
                    return
                name, model, ids = self.name, self.model, [*itertools.islice(self.pending, BATCH)]
            try:
                if model and self._index.is_sound:
                    self._embed(model, ids)
                else:
                    self._load(name)
            except Exception as error:
                self._fail(name, error)

    def _await_pause(self) -> None:
        """Stores often come several in a row, and are quicker without the model beside them."""
        latest = time.monotonic() + PAUSE_WAIT_SECONDS
        while self.model and len(self.pending) < BATCH // 2 and not self._closed:
            if (left := min(self._gives_way_until, latest) - time.monotonic()) <= 0:
                return
            self._changed.wait(left)

    def _fail(self, name: str, error: Exception) -> None:
        reason = " ".join(str(error).split())[:300]
        advice = "check the network, or set MEMORY_EMBEDDING_MODEL to a folder"
        if isinstance(error, ImportError):
            advice = "install that package, if there is one for this Python and system"
        with self._changed:
            if self._closed or self.name != name:
                return
            log.warning("Embedding with %s failed: %s", name, reason)
            self.model, self._loaded_by = None, 0.0
            self.state = f"unavailable, so recall uses keywords: {name}: {reason} ({advice})"
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._closed or self.name != name, RETRY_SECONDS)

    def _load(self, name: str) -> None:
        from memorygraph.text.embedding import Model

        model = Model(name, self._cache, VECTOR_SIZE)
        with self._store.db.writing:
            if self._closed or self.name != name:
                return
            # The old vectors go only now, so a misspelt model name costs nothing.
            if not self._has_vectors_of(model):
                self._index.clear(name)
            if (self._index.model(), self._index.digest()) != (name, model.digest):
                self._index.name_model(name, model.digest)
            with self._changed:
                if self.name == name:
                    self.model, self.state = model, "ready"
                self._changed.notify_all()

    def _has_vectors_of(self, model: "Model") -> bool:
        """Go by the digest of the weights. Without one, see if a stored vector comes out again."""
        if not self._index.is_sound or not self._index.model():
            return False
        if digest := self._index.digest():
            return digest == model.digest
        if not (example := self._index.example()):
            return True
        key, stored = example
        memory = self._store.read(lambda reader: reader.memories([key])).get(key)
        if not memory:
            return False
        _, vector = model.passages(*_texts(memory))[0]
        return sum(a * b for a, b in zip(stored, vector, strict=True)) >= SAME_VECTOR

    def _embed(self, model: "Model", ids: list[str]) -> None:
        before = self._store.read(lambda reader: reader.memories(ids))
        passages: dict[str, Passages] = {key: [] for key in ids}
        for key, memory in before.items():
            began = time.monotonic()
            passages[key] = model.passages(*_texts(memory))
            now = time.monotonic()
            time.sleep(max(0, min(2 * (now - began), self._gives_way_until - now)))

        def edited_meanwhile(reader: Reader) -> set[str]:
            after = reader.memories(ids)
            return {k for k in after if k not in before or _texts(after[k]) != _texts(before[k])}

        with self._store.db.writing:
            if not self._closed and self.model is model:
                self._index.save(passages, edited_meanwhile)


def _texts(memory: Memory) -> tuple[str, str]:
    body = [memory.summary or "", memory.content, ", ".join(memory.tags)]
    return memory.own_title, "\n".join(filter(None, body))
