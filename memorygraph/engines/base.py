"""What the store needs from an engine."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Protocol, TypeVar

from memorygraph.catalogue import Query
from memorygraph.errors import ConfigurationError, QueryError
from memorygraph.models.results import Table

# Values by column name. A node or a relationship is a dict of its properties.
Row = dict[str, Any]
T = TypeVar("T")

# A write that keeps meeting other clients' writes gives up after this long.
CONTENTION_SECONDS = 60


@dataclass(frozen=True)
class RawQuery:
    """A statement that a person or an agent wrote, with the bounds on its cost."""

    query: Query
    arguments: Mapping[str, Any]
    max_rows: int
    seconds: float
    cancelled: threading.Event = field(default_factory=threading.Event)

    def stopped(self) -> QueryError:
        """Say why it was not run to its end."""
        if self.cancelled.is_set():
            return QueryError("The query was cancelled.")
        return QueryError(f"The query was stopped after {self.seconds:g} s. Narrow it.")


class Engine(Protocol):
    """An open database. The store calls it from one thread at a time, but for `read`."""

    name: str
    dialect: str
    version: str

    def run(self, query: Query, arguments: Mapping[str, Any]) -> list[Row]:
        """Run a query with arguments that it has bound. Failure raises `BackendError`."""

    def atomically(self, work: Callable[[], T]) -> T:
        """Make the queries of `work` all happen or none, as if no other client were writing.

        They are durable on return. `work` may be called more than once, and cannot count on
        reading what it has written.
        """

    def define(self, migration: Query, record: Callable[[], object]) -> None:
        """Change the schema and record that, in such a way that an interrupted run can repeat."""

    def read(self, question: RawQuery) -> Table:
        """Answer a question beside the store's own queries, without holding them up."""

    def write(self, question: RawQuery) -> Table:
        """Run a person's statement that changes the graph, whole or not at all."""

    def settle(self) -> None:
        """Tidy up outside a transaction: after a schema change, a bulk load or a busy spell."""

    def size(self) -> int:
        """The bytes that the store takes on this machine's disk."""

    def close(self) -> None:
        """Release the database."""


def require(module: str, backend: str) -> Any:
    """Import a library that comes with an extra."""
    try:
        return import_module(module)
    except ImportError:
        raise ConfigurationError(
            f"The {backend} backend needs the `{backend}` extra. In a clone of MemoryGraph, "
            f"run: pip install '.[{backend}]'"
        ) from None
