"""Keeps every memory's vectors up to date in the background, and searches them."""

import itertools
import logging
import threading
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from memorygraph.catalogue import VECTOR_SIZE
from memorygraph.engines.base import Row
from memorygraph.models.records import Memory
from memorygraph.search.filters import Filter
from memorygraph.store.paging import MODEL_SETTING, Passages, passage_rows
from memorygraph.store.store import Store

if TYPE_CHECKING:
    from memorygraph.text.embedding import Model

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
BATCH = 24
RETRY_SECONDS = 120
# Recall waits this long for a model on disk to load, or for the last few writes to be embedded.
LOAD_WAIT_SECONDS = 3.0
FRESH_WAIT_SECONDS = 0.5
FRESH = BATCH
# For this long after an agent's call, embedding works only a third of the time.
GIVE_WAY_SECONDS = 0.2

log = logging.getLogger(__name__)


class Nearness(NamedTuple):
    """A passage: its memory, its cosine with the query, and how far into the text it is."""

    id: str
    cosine: float
    position: float


class Vectors:
    """The embedding model and its backlog. Nothing is loaded until a caller wants embeddings."""

    def __init__(self, store: Store, cache: Path) -> None:
        self._store = store
        self._cache = cache
        self._changed = threading.Condition()
        self._wanted: str | None = None
        self._loaded_by = 0.0
        self._gives_way_until = 0.0
        self._closed = False
        self._reader = ThreadPoolExecutor(1, "query")
        self.model: Model | None = None
        self.name: str = store.db.setting(MODEL_SETTING) or DEFAULT_MODEL
        self.batches = 0
        self.state = "not started"
        # The ids of the memories without vectors, in order. It is filled once a model is wanted.
        self.pending: dict[str, None] = {}
        store.on_new_text = self._enqueue
        threading.Thread(target=self._work, name="embedding", daemon=True).start()

    @property
    def is_busy(self) -> bool:
        """Whether memories are being embedded right now."""
        return bool(self.model and self.pending)

    def want(self, name: str | None) -> None:
        """Use this model. Without a name, keep the one that the store was embedded with."""
        name = name or self.name
        if name == self._wanted:
            return
        with self._store.db.lock, self._changed:
            self.name = self._wanted = name
            self.model, self.state = None, "loading the model; recall uses keywords meanwhile"
            self._loaded_by = time.monotonic() + LOAD_WAIT_SECONDS
            same = name == self._store.db.setting(MODEL_SETTING)
            self.pending = dict.fromkeys(
                self._missing() if same else Filter().passing(self._store.db)
            )
            self._changed.notify_all()

    def clear(self) -> None:
        """Drop all vectors, so that they are computed anew."""
        db = self._store.db
        with db.lock:
            name = self.name if self.model else db.setting(MODEL_SETTING) or ""
            db.clear("index/clear_vectors", MODEL_SETTING, name)
            self._enqueue(self._missing())

    def close(self) -> None:
        with self._store.db.lock, self._changed:
            self._closed = True
            self._reader.shutdown(wait=False)
            self._changed.notify_all()

    def await_fresh(self) -> None:
        """Wait a moment, if that is enough for the latest memories to be found by meaning."""
        with self._changed:
            self._changed.wait_for(lambda: self.model, self._loaded_by - time.monotonic())
            if self.model and len(self.pending) <= FRESH:
                self._gives_way_until = 0
                self._changed.wait_for(lambda: not self.pending, FRESH_WAIT_SECONDS)

    def give_way(self) -> None:
        """Leave most of the processor to a call that is beginning."""
        self._gives_way_until = time.monotonic() + GIVE_WAY_SECONDS

    def begin(self, text: str) -> Future[list[float]] | None:
        """Embed a query in another thread, while its keywords are looked up."""
        return self._reader.submit(self.model.query, text) if self.model and text.strip() else None

    def nearest(self, query: Future[list[float]], among: Filter, limit: int) -> list[Nearness]:
        """The passages nearest in meaning, best first. None are found if the model fails."""
        try:
            vector = query.result()
        except Exception:
            log.exception("The query could not be embedded")
            return []

        def order(row: Row) -> tuple[float, str, float]:
            # Engines differ in the last digits, which must not change an order.
            return -round(row["cosine"], 5), row["id"], row["position"]

        rows = among.best(self._store.db, "search/vectors", order, limit, vector=vector)
        return [Nearness(row["id"], round(row["cosine"], 5), row["position"]) for row in rows]

    def take(self, model: str, passages: Mapping[str, Passages]) -> None:
        """Keep vectors that another store computed, unless this one uses another model."""
        db = self._store.db
        if not db.setting(MODEL_SETTING) and self._wanted in (None, model):
            db.set(MODEL_SETTING, model)
            self.name = model
        if db.setting(MODEL_SETTING) == model:
            present = self._store.titles([], also=passages)
            db.atomically(lambda: self._add({key: passages[key] for key in present}))
            self._done(present if self.name == model else [])

    def _missing(self) -> list[str]:
        return self._store.db.column("index/unembedded")

    def _enqueue(self, ids: list[str]) -> None:
        with self._changed:
            if self._wanted and ids:
                self.pending.update(dict.fromkeys(ids))
                self._changed.notify_all()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(
                    lambda: self._closed or (self.pending if self.model else self._wanted)
                )
                if self._closed:
                    return
                name, model, ids = self.name, self.model, [*itertools.islice(self.pending, BATCH)]
            try:
                if model:
                    self._embed(model, ids)
                else:
                    self._load(name)
            except Exception as error:
                self._fail(name, error)

    def _fail(self, name: str, error: Exception) -> None:
        reason = " ".join(str(error).split())[:300]
        with self._changed:
            if self._closed or self.name != name:
                return
            log.warning("Embedding with %s failed: %s", name, reason)
            self.model, self._loaded_by = None, 0.0
            self.state = (
                f"unavailable, so recall uses keywords: {name}: {reason} "
                "(check the network, or set MEMORY_EMBEDDING_MODEL to a folder)"
            )
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._closed or self.name != name, RETRY_SECONDS)

    def _load(self, name: str) -> None:
        from memorygraph.text.embedding import Model

        model = Model(name, self._cache, VECTOR_SIZE)
        with self._store.db.lock, self._changed:
            if self._closed or self.name != name:
                return
            self.model, self.state = model, "ready"
            # The old vectors go only now, so a misspelt model name costs nothing.
            if self._store.db.setting(MODEL_SETTING) != name:
                self.clear()
            self._changed.notify_all()

    def _embed(self, model: "Model", ids: list[str]) -> None:
        with self._store.db.lock:
            before = {} if self._closed else self._store.memories(ids)
        passages = {}
        for key, memory in before.items():
            began = time.monotonic()
            passages[key] = model.passages(*_texts(memory))
            now = time.monotonic()
            time.sleep(max(0, min(2 * (now - began), self._gives_way_until - now)))

        def save() -> set[str]:
            after = self._store.memories(ids)
            # A memory that was edited meanwhile stays in the backlog.
            same = {k for k in after if k in before and _texts(after[k]) == _texts(before[k])}
            self._add({key: passages[key] for key in after if key in same})
            return after.keys() - same

        with self._store.db.lock:
            if not self._closed and self.model is model:
                self._done(set(ids) - self._store.db.atomically(save))

    def _add(self, passages: Mapping[str, Passages]) -> None:
        db = self._store.db
        embedded = set(db.column("index/embedded", ids=[f"{key}#0" for key in passages]))
        if rows := passage_rows({k: found for k, found in passages.items() if k not in embedded}):
            db.run("index/create_passages", rows=rows)
            self.batches += 1

    def _done(self, ids: Iterable[str]) -> None:
        with self._changed:
            for key in ids:
                self.pending.pop(key, None)
            self._changed.notify_all()


def _texts(memory: Memory) -> tuple[str, str]:
    body = [memory.summary or "", memory.content, ", ".join(memory.tags)]
    return memory.own_title, "\n".join(filter(None, body))
