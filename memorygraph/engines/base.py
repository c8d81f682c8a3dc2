"""What the store needs from an engine."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Any, Protocol

from memorygraph.catalogue import Query

# Values by column name. A node or a relationship is a dict of its properties.
Row = dict[str, Any]


class Engine(Protocol):
    """An open database. The store calls it from one thread at a time."""

    name: str
    dialect: str
    version: str

    def run(self, query: Query, arguments: Mapping[str, Any]) -> list[Row]:
        """Run a query with arguments that it has bound. Failure raises `BackendError`."""

    def transaction(self) -> AbstractContextManager[None]:
        """Make the queries inside all happen or none. They are durable once it is left."""

    def settle(self) -> None:
        """Tidy up outside a transaction: after a schema change, a bulk load or a busy spell."""

    def size(self) -> int:
        """The bytes that the store takes on disk."""

    def close(self) -> None:
        """Release the database."""
