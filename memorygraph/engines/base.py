"""What the store needs from an engine."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Protocol, TypeVar

from memorygraph import catalogue
from memorygraph.catalogue import Query
from memorygraph.deadline import Deadline
from memorygraph.errors import ConfigurationError, QueryError
from memorygraph.models.results import Table

# Values by column name. A node or a relationship is a dict of its properties.
Row = dict[str, Any]
T = TypeVar("T")

# A write that keeps meeting other clients' writes gives up after this long.
CONTENTION_SECONDS = 60
# A server is asked to end any query of ours after this long.
OWN_QUERY_SECONDS = 600


@dataclass(frozen=True)
class RawQuery:
    """A statement that a person or an agent wrote, with the bounds on its cost."""

    query: Query
    arguments: Mapping[str, Any]
    max_rows: int
    seconds: float
    cancelled: threading.Event = field(default_factory=threading.Event)

    @property
    def text(self) -> str:
        """A person's own text runs as it is. A query of the catalogue is compiled."""
        if not self.query.source:
            return self.query.statements[0]
        return catalogue.statements(self.query, self.arguments)[0].text

    def stopped(self) -> QueryError:
        """Say why it was not run to its end."""
        if self.cancelled.is_set():
            return QueryError("The query was cancelled.")
        return QueryError(f"The query was stopped after {self.seconds:g} s. Narrow it.")


class Connection(Protocol):
    """One line to the database, which one thread uses at a time."""

    def run(self, query: Query, arguments: Mapping[str, Any], deadline: Deadline) -> list[Row]:
        """Run a query with arguments that it has bound. Failure raises `BackendError`."""

    def read(self, work: Callable[[], T]) -> T:
        """Run `work`, which only reads. If the engine `has_snapshots`, it sees one state."""

    def write(self, work: Callable[[], T]) -> T:
        """Make the queries of `work` all happen or none, as if no other client were writing.

        They are durable on return. `work` may be called more than once, and cannot count on
        reading what it has written.
        """

    def define(self, statements: Sequence[Query], record: Callable[[], object]) -> None:
        """Change the schema and record that, in such a way that an interrupted run can repeat."""

    def write_raw(self, raw: RawQuery) -> Table:
        """Run a person's statement that changes the graph, whole or not at all."""

    def close(self) -> None:
        """Release it."""


class Engine(ABC):
    """An open database. What is not abstract here is what a server needs."""

    name: str
    dialect: str
    version: str
    # Whether a reader goes on seeing the state that it began with, while a write is committed.
    has_snapshots = False
    # Whether `read_raw` is safe beside a checkpoint.
    isolates_raw_reads = True

    @abstractmethod
    def connect(self) -> Connection:
        """Open one more connection."""

    @abstractmethod
    def read_raw(self, raw: RawQuery) -> Table:
        """Answer a person's query beside the store's own, without holding them up."""

    @abstractmethod
    def close(self) -> None:
        """Release the database. Its connections have been closed."""

    def checkpoint_pressure(self) -> float:
        """From 1 on, a checkpoint is due."""
        return 0

    def checkpoint(self) -> None:
        """Fold the log into the file. No query may be running."""
        return

    def release_memory(self) -> None:
        """Give caches back. All connections have been closed."""
        return

    def watching_files(self) -> AbstractContextManager[None]:
        """Surround every change. Raise `ReplacedStoreError` if the files are no longer ours."""
        return nullcontext()

    def size(self) -> int:
        """The bytes that the store takes on this machine's disk."""
        return 0


def require(module: str, backend: str) -> Any:
    """Import a library that comes with an extra."""
    try:
        return import_module(module)
    except ImportError:
        raise ConfigurationError(
            f"The {backend} backend needs the `{backend}` extra. In a clone of MemoryGraph, "
            f"run: pip install '.[{backend}]'"
        ) from None
