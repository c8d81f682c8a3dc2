"""Neo4j and Memgraph, through the official Bolt driver."""

import asyncio
import logging
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from memorygraph import catalogue
from memorygraph.catalogue import Query
from memorygraph.engines import values
from memorygraph.engines.base import CONTENTION_SECONDS, RawQuery, Row, T, require
from memorygraph.errors import BackendError, DatabaseConnectionError, QueryError
from memorygraph.locations import Location
from memorygraph.models.results import Table

if TYPE_CHECKING:
    import neo4j
else:
    neo4j = require("neo4j", "neo4j")

# memorygraphMCP stored these as datetimes. Its links have twins in text: see adopt/fill_links.
_TWINNED = re.compile(r"\br\.(valid_from|recorded_at)\b(?! =)")


class Bolt:
    """A server that other clients may be writing to."""

    def __init__(self, location: Location) -> None:
        self.name = self.dialect = location.engine
        self._location = location
        self._queries = catalogue.load(self.dialect)
        self._transaction: neo4j.ManagedTransaction | None = None
        self._options: dict[str, Any] = {
            "auth": (location.user, location.password),
            "connection_timeout": 4,
            "max_transaction_retry_time": 4,
            "initial_retry_delay": 0.02,
            "liveness_check_timeout": 30,
            "telemetry_disabled": True,
        }
        # The server warns of every property that no node has yet.
        logging.getLogger("neo4j").setLevel(logging.ERROR)
        with self._explained("connecting"):
            self._driver = neo4j.GraphDatabase.driver(location.uri, **self._options)
            self.version = str(self._driver.get_server_info().agent)
        # In a cluster, these make every session see the writes before it.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()

    def run(self, query: Query, arguments: Mapping[str, Any]) -> list[Row]:
        def work(transaction: neo4j.ManagedTransaction) -> list[Row]:
            rows: list[Row] = []
            for statement in query.statements:
                result = transaction.run(with_twins(statement, query), dict(arguments))
                rows = [{name: _plain(value) for name, value in dict(r).items()} for r in result]
            return rows

        if self._transaction:
            return work(self._transaction)
        with self._explained(query.name), self._session() as session:
            return (session.execute_write if query.writes else session.execute_read)(work)

    def atomically(self, work: Callable[[], T]) -> T:
        revision = 0

        def locked(transaction: neo4j.ManagedTransaction) -> T:
            nonlocal revision
            self._transaction = transaction
            try:
                while not (taken := self.run(self._queries["engine/lock"], {})):
                    self.run(self._queries["engine/add_lock"], {})
                revision = taken[0]["revision"]
                return work()
            finally:
                self._transaction = None

        deadline = time.monotonic() + CONTENTION_SECONDS
        with self._explained("a write"):
            while True:
                try:
                    with self._session() as session:
                        return session.execute_write(locked)
                except neo4j.exceptions.Neo4jError as error:
                    # The driver's own patience is short, so that a server that is down shows soon.
                    # And a server without locks may report a lost race as a duplicate key.
                    lost = error.is_retryable() or 0 < revision <= self._revision()
                    if not lost or time.monotonic() > deadline:
                        raise

    def define(self, migration: Query, record: Callable[[], object]) -> None:
        # Neither server takes a schema change in a transaction with other statements.
        with self._explained(migration.name), self._session() as session:
            for statement in migration.statements:
                session.run(statement).consume()
        self.run(self._queries["engine/add_lock"], {})
        record()

    def read(self, question: RawQuery) -> Table:
        return self._ask(question, neo4j.READ_ACCESS)

    def write(self, question: RawQuery) -> Table:
        return self._ask(question, neo4j.WRITE_ACCESS)

    def settle(self) -> None:
        """The server looks after itself."""

    def size(self) -> int:
        return 0

    def close(self) -> None:
        self._driver.close()

    def _revision(self) -> int:
        return int(sum(row["revision"] for row in self.run(self._queries["engine/revision"], {})))

    def _session(self) -> "neo4j.Session":
        database = self._location.database or None
        return self._driver.session(database=database, bookmark_manager=self._bookmarks)

    def _ask(self, question: RawQuery, mode: str) -> Table:
        # Only the asynchronous driver can drop a connection mid-query, which ends the query.
        async def answer() -> Table:
            database = self._location.database or None
            async with (
                neo4j.AsyncGraphDatabase.driver(self._location.uri, **self._options) as driver,
                driver.session(database=database, default_access_mode=mode) as session,
            ):
                transaction = await session.begin_transaction(timeout=question.seconds)
                began = time.perf_counter()
                text = with_twins(question.query.statements[0], question.query)
                result = await transaction.run(text, dict(question.arguments))
                rows = await result.fetch(question.max_rows + 1)
                found = values.table(result.keys(), rows, question.max_rows, _converted)
                await result.consume()
                # Not every server refuses a write in a read transaction.
                await (transaction.commit if mode == neo4j.WRITE_ACCESS else transaction.rollback)()
            return Table(**found, seconds=time.perf_counter() - began)

        async def watched() -> Table:
            task, deadline = asyncio.create_task(answer()), time.monotonic() + question.seconds
            while not question.cancelled.is_set() and time.monotonic() < deadline:
                if (await asyncio.wait([task], timeout=0.05))[0]:
                    return task.result()
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task
            raise question.stopped()

        with self._explained("the query"):
            try:
                return asyncio.run(watched())
            except neo4j.exceptions.Neo4jError as error:
                raise QueryError(str(error.message)) from None

    @contextmanager
    def _explained(self, doing: str) -> Iterator[None]:
        where, prefix = self._location.shown, f"MEMORY_{self.name.upper()}"
        try:
            yield
        except neo4j.exceptions.AuthError:
            raise DatabaseConnectionError(
                f"{where} refused the login. Check {prefix}_USER and {prefix}_PASSWORD."
            ) from None
        except neo4j.exceptions.Neo4jError as error:
            reason = " ".join(str(error.message).split())
            raise BackendError(f"{where} failed in {doing}: {reason}") from None
        except (neo4j.exceptions.DriverError, OSError, ValueError) as error:
            if isinstance(error, ValueError) and doing != "connecting":
                raise
            reason = str(error).partition("\n")[0].rstrip(":.")
            raise DatabaseConnectionError(
                f"Cannot reach {where}: {reason}. Start the server, or check {prefix}_URI."
            ) from None


def with_twins(statement: str, query: Query) -> str:
    """Make one of our reads prefer a time's twin in text."""
    is_ours = query.source and not query.writes
    return _TWINNED.sub(r"coalesce(r.\1_text, r.\1)", statement) if is_ours else statement


def _plain(value: Any) -> Any:
    if not isinstance(value, neo4j.graph.Node | neo4j.graph.Relationship):
        return value
    return {k: v.to_native() if hasattr(v, "to_native") else v for k, v in value.items()}


def _converted(value: Any) -> Any:
    if isinstance(value, neo4j.graph.Node):
        return values.node(value.labels, dict(value))
    if isinstance(value, neo4j.graph.Relationship):
        return values.relationship(value.type, dict(value))
    if isinstance(value, neo4j.graph.Path):
        return values.path(value.nodes, value.relationships)
    return value
