"""Neo4j and Memgraph, through the official Bolt driver."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from memorygraph import catalogue
from memorygraph.catalogue import Query
from memorygraph.deadline import Deadline
from memorygraph.engines import values
from memorygraph.engines.base import (
    CONTENTION_SECONDS,
    OWN_QUERY_SECONDS,
    Engine,
    RawQuery,
    Row,
    T,
    require,
)
from memorygraph.errors import BackendError, DatabaseConnectionError, QueryError
from memorygraph.locations import Location
from memorygraph.models.results import Table

if TYPE_CHECKING:
    import neo4j
else:
    neo4j = require("neo4j", "neo4j")

# Neo4j has no limit on waiting for a lock, so a writer that is suspended would block all others.
# The server therefore ends a write after this long. One that needs more time begins again.
TURN_SECONDS = 30
_TIMED_OUT = (
    "Neo.ClientError.Transaction.TransactionTimedOutClientConfiguration",
    "Neo.ClientError.Transaction.LockClientStopped",
)


class Bolt(Engine):
    """A server that other clients may be writing to."""

    def __init__(self, location: Location) -> None:
        self.name = self.dialect = location.engine
        self._location = location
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
        with self.explained("connecting"):
            self._driver = neo4j.GraphDatabase.driver(location.uri, **self._options)
            # Memgraph calls itself "Neo4j/v5.11.0 compatible graph database server - Memgraph".
            self.version = str(self._driver.get_server_info().agent).rpartition(" - ")[2]
        # In a cluster, these make every session see the writes before it.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        self._database = location.database or None
        if self._database == "neo4j" and not self._has_database():
            # New Aura instances name their database after the instance, and make it the user's own.
            self._database = None

    def connect(self) -> "BoltConnection":
        return BoltConnection(self)

    def read_raw(self, raw: RawQuery) -> Table:
        return self._ask(raw, neo4j.READ_ACCESS)

    def write_raw(self, raw: RawQuery) -> Table:
        return self._ask(raw, neo4j.WRITE_ACCESS)

    def close(self) -> None:
        self._driver.close()

    def session(self) -> "neo4j.Session":
        return self._driver.session(database=self._database, bookmark_manager=self._bookmarks)

    def _has_database(self) -> bool:
        (statement,) = catalogue.load(self.dialect)["engine/revision"].statements
        with self.explained("connecting"), self.session() as session:
            try:
                session.run(statement).consume()
            except neo4j.exceptions.ClientError as error:
                if error.code != "Neo.ClientError.Database.DatabaseNotFound":
                    raise
                return False
        return True

    def _ask(self, raw: RawQuery, mode: str) -> Table:
        # Only the asynchronous driver can drop a connection mid-query, which ends the query.
        async def answer() -> Table:
            bookmarks = neo4j.Bookmarks.from_raw_values(self._bookmarks.get_bookmarks())
            async with (
                neo4j.AsyncGraphDatabase.driver(self._location.uri, **self._options) as driver,
                driver.session(
                    database=self._database, default_access_mode=mode, bookmarks=bookmarks
                ) as session,
            ):
                transaction = await session.begin_transaction(timeout=raw.seconds)
                began = time.perf_counter()
                result = await transaction.run(raw.text, dict(raw.arguments))
                rows = await result.fetch(raw.max_rows + 1)
                found = values.table(result.keys(), rows, raw.max_rows, _converted)
                await result.consume()
                # A read is rolled back, so it changes nothing even if the server let it write.
                await (transaction.commit if mode == neo4j.WRITE_ACCESS else transaction.rollback)()
            return Table(**found, seconds=time.perf_counter() - began)

        async def watched() -> Table:
            task, deadline = asyncio.create_task(answer()), time.monotonic() + raw.seconds
            while not raw.cancelled.is_set() and time.monotonic() < deadline:
                if (await asyncio.wait([task], timeout=0.05))[0]:
                    return task.result()
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task
            raise raw.stopped()

        with self.explained("the query"):
            try:
                return asyncio.run(watched())
            except neo4j.exceptions.Neo4jError as error:
                raise QueryError(str(error.message)) from None

    @contextmanager
    def explained(self, doing: str) -> Iterator[None]:
        where, prefix = self._location.shown, f"MEMORY_{self.name.upper()}"
        refusal = f"{where} refused the login. Check {prefix}_USER and {prefix}_PASSWORD."
        try:
            yield
        except neo4j.exceptions.AuthError:
            raise DatabaseConnectionError(refusal) from None
        except neo4j.exceptions.Neo4jError as error:
            if error.code == "Neo.ClientError.Security.AuthenticationRateLimit":
                raise DatabaseConnectionError(refusal) from None
            reason = " ".join(str(error.message).split())
            raise BackendError(f"{where} failed in {doing}: {reason}", {"query": doing}) from None
        except (neo4j.exceptions.DriverError, OSError, ValueError) as error:
            if isinstance(error, ValueError) and doing != "connecting":
                raise
            reason = str(error).partition("\n")[0].rstrip(":.")
            raise DatabaseConnectionError(
                f"Cannot reach {where}: {reason}. Start the server, or check {prefix}_URI."
            ) from None


class BoltConnection:
    """The driver keeps the sockets. This holds the transaction that is under way."""

    def __init__(self, engine: Bolt) -> None:
        self._engine = engine
        self._queries = catalogue.load(engine.dialect)
        self._transaction: neo4j.ManagedTransaction | None = None

    def run(self, query: Query, arguments: Mapping[str, Any], deadline: Deadline) -> list[Row]:
        def work(transaction: neo4j.ManagedTransaction) -> list[Row]:
            rows: list[Row] = []
            for text, used in catalogue.statements(query, arguments):
                deadline.check()
                result = transaction.run(text, {name: arguments[name] for name in used})
                rows = [{name: _plain(value) for name, value in dict(r).items()} for r in result]
            return rows

        if self._transaction:
            return work(self._transaction)
        timed = neo4j.unit_of_work(timeout=max(1, min(deadline.remaining, OWN_QUERY_SECONDS)))(work)
        try:
            with self._engine.explained(query.name), self._engine.session() as session:
                return (session.execute_write if query.writes else session.execute_read)(timed)
        except BackendError:
            deadline.check()
            raise

    def read(self, work: Callable[[], T]) -> T:
        return work()

    def write(self, work: Callable[[], T]) -> T:
        has_lock = False

        def locked(transaction: neo4j.ManagedTransaction) -> T:
            nonlocal has_lock
            self._transaction, has_lock = transaction, False
            try:
                while not self._control("engine/lock"):
                    self._control("engine/add_lock")
                has_lock = True
                return work()
            finally:
                self._transaction = None

        seconds, deadline = TURN_SECONDS, time.monotonic() + CONTENTION_SECONDS
        with self._engine.explained("a write"):
            while True:
                try:
                    with self._engine.session() as session:
                        return session.execute_write(neo4j.unit_of_work(timeout=seconds)(locked))  # type: ignore[no-any-return, unused-ignore]
                except neo4j.exceptions.Neo4jError as error:
                    is_late = error.code in _TIMED_OUT
                    if is_late and has_lock and seconds == TURN_SECONDS:
                        seconds = OWN_QUERY_SECONDS
                    # The driver's own patience is short, so that a server that is down shows soon.
                    elif not (is_late or error.is_retryable()) or time.monotonic() > deadline:
                        raise

    def define(self, statements: Sequence[Query], record: Callable[[], object]) -> None:
        # Neither server takes a schema change in a transaction with other statements.
        for statement in statements:
            with self._engine.explained(statement.name), self._engine.session() as session:
                session.run(statement.statements[0]).consume()
        self._control("engine/add_lock")
        record()

    def write_raw(self, raw: RawQuery) -> Table:
        return self._engine.write_raw(raw)

    def close(self) -> None:
        """Nothing stays open between transactions."""

    def _control(self, name: str) -> list[Row]:
        return self.run(self._queries[name], {}, Deadline())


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
