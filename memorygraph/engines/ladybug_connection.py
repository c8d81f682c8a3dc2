"""One connection to a LadybugDB file."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from memorygraph import catalogue
from memorygraph.catalogue import Query
from memorygraph.deadline import Deadline
from memorygraph.engines import ladybug_reader, ladybug_types
from memorygraph.engines.base import RawQuery, Row, T
from memorygraph.errors import BackendError, QueryError
from memorygraph.models.results import Table


class LadybugConnection:
    """`on_assignments` is told how many properties each query overwrites."""

    def __init__(self, database: Any, on_assignments: Callable[[int], None]) -> None:
        self._connection = ladybug_reader.library().Connection(database, num_threads=1)
        self._on_assignments = on_assignments
        self._queries = catalogue.load("ladybug")
        self.control("engine/configure")

    def run(self, query: Query, arguments: Mapping[str, Any], deadline: Deadline) -> list[Row]:
        if query.assignments:
            self._on_assignments(query.assignments)
        rows: list[Row] = []
        for text, values in ladybug_types.prepared(query, arguments):
            if not values and text.startswith("MATCH"):
                # Only a statement with parameters is prepared once and kept.
                values = {"unused": 0}
            try:
                # With the engine's own timeout, a query runs in another thread and takes longer.
                with deadline.interrupted_by(self._connection.interrupt):
                    result = self._connection.execute(text, values)
            except RuntimeError as error:
                deadline.check()
                raise BackendError(
                    f"The store failed in {query.name}: {error}", {"query": query.name}
                ) from None
            columns = result.get_column_names()
            rows = [dict(zip(columns, row, strict=True)) for row in result.get_all()]
            result.close()
        return rows

    def read(self, work: Callable[[], T]) -> T:
        return self._transaction("engine/begin_reading", work)

    def write(self, work: Callable[[], T]) -> T:
        return self._transaction("engine/begin", work)

    def define(self, statements: Sequence[Query], record: Callable[[], object]) -> None:
        def work() -> None:
            for statement in statements:
                self.run(statement, {}, Deadline())
            record()

        self.write(work)

    def write_raw(self, raw: RawQuery) -> Table:
        return self.write(lambda: self.ask(raw))

    def ask(self, raw: RawQuery) -> Table:
        """Run a person's statement, and interrupt it if it is cancelled or takes too long."""
        done, deadline = threading.Event(), time.monotonic() + raw.seconds

        def watch() -> None:
            while not done.wait(0.05):
                if raw.cancelled.is_set() or time.monotonic() > deadline:
                    self._connection.interrupt()

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            return Table(**ladybug_reader.answer(self._connection, *bound_raw(raw), raw.max_rows))
        except RuntimeError as error:
            is_stopped = "Interrupted" in str(error)
            raise raw.stopped() if is_stopped else QueryError(str(error)) from None
        finally:
            done.set()
            watcher.join()

    def control(self, name: str) -> None:
        """Run a query that takes no arguments, and that nothing may interrupt."""
        self.run(self._queries[name], {}, Deadline())

    def close(self) -> None:
        self._connection.close()

    def _transaction(self, begin: str, work: Callable[[], T]) -> T:
        self.control(begin)
        try:
            result = work()
            self.control("engine/commit")
        except BaseException:
            # After a failed statement the engine has already rolled back.
            with suppress(BackendError):
                self.control("engine/rollback")
            raise
        return result


def bound_raw(raw: RawQuery) -> tuple[str, Mapping[str, Any]]:
    """The text and the values to run. A query of the catalogue gets its casts."""
    if raw.query.source:
        return ladybug_types.prepared(raw.query, raw.arguments)[0]
    return raw.text, raw.arguments
