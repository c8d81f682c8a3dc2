"""Keeps the vectors of memories' passages, and the list of memories that still have none."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence

from memorygraph.store.database import Database
from memorygraph.store.keywords import CLEARED_AT_ONCE
from memorygraph.store.postings import batched
from memorygraph.store.reader import Reader
from memorygraph.store.session import Session

# Each passage of a memory: how far into the text it begins, and its vector.
Passages = list[tuple[float, list[float]]]

MODEL_SETTING = "embedding_model"
DIGEST_SETTING = "embedding_digest"


class PassageIndex:
    """`changed` is notified when `pending` changes. That is kept only once it `is_followed`."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self.changed = threading.Condition()
        self.pending: dict[str, None] = {}
        self.is_followed = False
        self.is_sound = True
        # How often vectors have been written.
        self.batches = 0

    def model(self) -> str | None:
        """The model that the stored vectors come from."""
        return self._db.read(lambda session: Reader(session).setting(MODEL_SETTING))

    def digest(self) -> str | None:
        """That model's digest. Vectors of release 1.0.0, and copied ones, come without it."""
        return self._db.read(lambda session: Reader(session).setting(DIGEST_SETTING))

    def example(self) -> tuple[str, list[float]] | None:
        """Some memory's id, with the vector of its first passage."""
        found = self._db.read(lambda session: session.run("index/any_passage"))
        return (found[0]["id"], list(found[0]["vector"])) if found else None

    def name_model(self, model: str, digest: str) -> None:
        """Note which model the vectors come from."""

        def work(session: Session) -> None:
            session.run("meta/set", name=MODEL_SETTING, value=model)
            session.run("meta/set", name=DIGEST_SETTING, value=digest)

        self._db.write(work)

    def follow(self) -> None:
        """List the memories that have no vectors, and from now on each that gets new text."""
        with self._db.writing:
            self.is_followed = True
            if self.is_sound:
                self.enqueue(self._db.read(lambda session: session.column("index/unembedded")))

    def enqueue(self, ids: Iterable[str]) -> None:
        with self.changed:
            if self.is_followed:
                self.pending.update(dict.fromkeys(ids))
                self.changed.notify_all()

    def forget(self, session: Session, ids: Sequence[str]) -> None:
        """Delete memories' vectors, inside the transaction that changes the memories."""
        if ids and self.is_sound:
            session.run("index/delete_passages", ids=ids)

    def save(
        self, passages: Mapping[str, Passages], outdated: Callable[[Reader], set[str]]
    ) -> None:
        """Add vectors, but for the memories that are gone, or whose text is `outdated` by now."""

        def work(session: Session) -> set[str]:
            reader = Reader(session)
            again = outdated(reader)
            embedded = session.column("index/embedded", ids=[f"{key}#0" for key in passages])
            wanted = reader.titles([], also=passages).keys() - again - set(embedded)
            rows = [
                {"id": f"{key}#{n}", "memory_id": key, "position": position, "vector": vector}
                for key in sorted(wanted)
                for n, (position, vector) in enumerate(passages[key])
            ]
            if rows:
                session.run("index/create_passages", rows=rows)
                self.batches += 1
            return again

        with self._db.writing:
            done = passages.keys() - self._db.write(work)
            with self.changed:
                for key in done:
                    self.pending.pop(key, None)
                self.changed.notify_all()

    def clear(self, model: str) -> None:
        """Drop all vectors, and note which model the next ones come from."""
        with self._db.alone():
            self.abandon()
            self._delete_all()
            self.name_model(model, "")
            self._db.checkpoint()
            self.is_sound = True
            if self.is_followed:
                self.follow()

    def abandon(self) -> None:
        """Stop trusting the vectors, in this process and in the next."""
        self.is_sound = False
        self.name_model("", "")

    def _delete_all(self) -> None:
        if "index/clear_vectors" in self._db.queries:
            self._db.write(lambda session: session.run("index/clear_vectors"))
            return
        ids = self._db.read(lambda session: session.column("index/passage_owners"))
        for batch in batched(ids, lambda _: 1, CLEARED_AT_ONCE):
            self._db.write(lambda session: session.run("index/delete_passages", ids=batch))  # noqa: B023
