"""Runs catalogue queries by name on an engine, one at a time."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from memorygraph import catalogue
from memorygraph.engines.base import Engine, Row, T
from memorygraph.models.kinds import RelationshipType

# A LIMIT that cuts nothing in a store of a supported size. Some servers allocate for all of it.
EVERYTHING = 5_000_000


class Database:
    """An engine with its queries. Hold `lock` to keep several queries consistent.

    Every query takes the lock, so none can overlap a checkpoint, which can crash the engine.
    """

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.queries = catalogue.load(engine.dialect)
        self.lock = threading.RLock()
        self.sees: Sequence[str] | None = None

    @contextmanager
    def seeing(self, audiences: Sequence[str] | None) -> Iterator[None]:
        """Bind every query's `$sees` to these audiences. None sees everything."""
        with self.lock:
            before, self.sees = self.sees, audiences
            try:
                yield
            finally:
                self.sees = before

    def run(
        self, name: str, link_type: RelationshipType | None = None, /, **arguments: Any
    ) -> list[Row]:
        """Run a query, with a relationship type if it has a slot for one."""
        query = self.queries[name].for_types(link_type) if link_type else self.queries[name]
        with self.lock:
            if "sees" in query.parameters:
                arguments["sees"] = self.sees
            return self.engine.run(query, query.bind(arguments))

    def column(self, name: str, /, **arguments: Any) -> list[Any]:
        """Run a query, and give its first column."""
        return [next(iter(row.values())) for row in self.run(name, **arguments)]

    def value(self, name: str, /, **arguments: Any) -> Any:
        """Run a query, and give its first value, or None."""
        return next(iter(self.column(name, **arguments)), None)

    def atomically(self, work: Callable[[], T]) -> T:
        """Make the queries of `work` all happen or none. See `Engine.atomically`."""
        with self.lock:
            return self.engine.atomically(work)

    def settle(self) -> None:
        """Let the engine tidy up."""
        with self.lock:
            self.engine.settle()

    def setting(self, name: str) -> str | None:
        """Read one of the store's own settings."""
        value: str | None = self.value("meta/get", name=name)
        return value

    def settings(self, prefix: str) -> dict[str, str]:
        """Read the store's own settings whose names begin like this."""
        return {row["name"]: row["value"] for row in self.run("meta/all", prefix=prefix)}

    def set(self, name: str, value: str) -> None:
        """Change one of the store's own settings."""
        self.run("meta/set", name=name, value=value)

    def clear(self, query: str, name: str, value: str) -> None:
        """Empty a part of the index, and note in a setting by which rules it is filled again."""

        def work() -> None:
            self.run(query)
            self.set(name, value)

        with self.lock:
            self.atomically(work)
            self.settle()
