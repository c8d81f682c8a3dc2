"""FalkorDB, as a server or embedded."""

import random
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from memorygraph import catalogue
from memorygraph.catalogue import Query
from memorygraph.engines import values
from memorygraph.engines.base import CONTENTION_SECONDS, RawQuery, Row, T, require
from memorygraph.errors import BackendError, DatabaseConnectionError, MemoryGraphError, QueryError
from memorygraph.locations import Location
from memorygraph.models.results import Table

OWN_QUERY_SECONDS = 600
# A running read holds up every write, and the server cannot be told to drop it.
QUESTION_SECONDS = 5
_SLOT = "__STATEMENT__"


class Falkor:
    """A graph that other clients may be writing to."""

    dialect = "falkor"

    def __init__(self, location: Location) -> None:
        self.name = location.engine
        self._location = location
        self._falkordb = require("falkordb", self.name)
        self._redis = require("redis", self.name)
        self._queries = catalogue.load(self.dialect)
        self._embedded = None
        if location.path:
            from memorygraph.engines.falkor_lite import Server

            self._embedded = Server(location)
        # The writes of the work under way, which are sent together at its end.
        self._held: list[tuple[str, Mapping[str, Any]]] | None = None
        self._connecting = threading.Lock()
        self._graph: Any = None
        try:
            self.run(self._queries["engine/revision"], {})
        except BaseException:
            self.close()
            raise

    def run(self, query: Query, arguments: Mapping[str, Any]) -> list[Row]:
        if query.writes and self._held is not None:
            self._held += [(statement, arguments) for statement in query.statements]
            return []
        rows: list[Row] = []
        with self._explained(query.name):
            for statement in query.statements:
                columns, found = self._send(statement, arguments, query.writes)
                rows = [dict(zip(columns, map(_plain, row), strict=True)) for row in found]
        return rows

    def atomically(self, work: Callable[[], T]) -> T:
        deadline, pause = time.monotonic() + CONTENTION_SECONDS, 0.002
        while time.monotonic() < deadline:
            revision = self._revision()
            held: list[tuple[str, Mapping[str, Any]]] = []
            self._held = held
            try:
                result = work()
            except MemoryGraphError:
                # A refusal that rests on a half-seen write of someone else's is no answer.
                if self._revision() == revision:
                    raise
                continue
            finally:
                self._held = None
            if not held or self._commit(held, revision):
                return result
            pause = min(2 * pause, 0.05)
            time.sleep(random.uniform(0, pause))
        raise BackendError(f"{self._location.shown} is too busy with other writers. Try again.")

    def define(self, migration: Query, record: Callable[[], object]) -> None:
        for statement in migration.statements:
            try:
                self.run(replace(migration, statements=(statement,)), {})
            except BackendError as error:
                if "already indexed" not in error.message:
                    raise
        with self._explained(migration.name):
            self._await_indexes(self._connected())
        record()

    def read(self, question: RawQuery) -> Table:
        question = replace(question, seconds=min(question.seconds, QUESTION_SECONDS))
        pool = ThreadPoolExecutor(1)
        answer = pool.submit(self._ask, question, writes=False)
        pool.shutdown(wait=False)
        while not wait([answer], 0.05).done:
            if question.cancelled.is_set():
                raise question.stopped()
        return answer.result()

    def write(self, question: RawQuery) -> Table:
        return self._ask(question, writes=True)

    def settle(self) -> None:
        """The server looks after itself."""

    def size(self) -> int:
        return self._embedded.size() if self._embedded else 0

    def close(self) -> None:
        if self._graph:
            self._graph.client.connection.close()
        if self._embedded:
            self._embedded.stop()

    def _revision(self) -> int:
        if not (found := self.run(self._queries["engine/revision"], {})):
            self.run(self._queries["engine/add_lock"], {})
        return int(found[0]["revision"]) if found else 0

    def _commit(self, held: list[tuple[str, Mapping[str, Any]]], revision: int) -> bool:
        commit = self._queries["engine/commit"]
        head, _, rest = commit.statements[0].partition("\nCALL")
        subquery, _, tail = rest.partition("\n")
        arguments: dict[str, Any] = {"revision": revision}
        lines = [head]
        for number, (statement, own) in enumerate(held):
            renamed = catalogue.PARAMETER.sub(rf"$\g<1>_{number}", statement)
            lines.append("CALL" + subquery.replace(_SLOT, renamed))
            arguments |= {f"{name}_{number}": value for name, value in own.items()}
        try:
            return bool(
                self.run(replace(commit, statements=("\n".join([*lines, tail]),)), arguments)
            )
        except DatabaseConnectionError:
            # It may have been carried out. The next attempt finds its receipt if so.
            self._revision()
            return False

    def _ask(self, question: RawQuery, *, writes: bool) -> Table:
        began, (text,) = time.perf_counter(), question.query.statements
        with self._explained("the query"):
            try:
                columns, rows = self._send(text, question.arguments, writes, question.seconds)
            except (self._redis.ResponseError, ValueError) as error:
                stopped = "timed out" in str(error)
                raise question.stopped() if stopped else QueryError(str(error)) from None
        found = values.table(columns, rows, question.max_rows, self._converted)
        return Table(**found, seconds=time.perf_counter() - began)

    def _send(
        self,
        text: str,
        arguments: Mapping[str, Any],
        writes: bool,
        seconds: float = OWN_QUERY_SECONDS,
    ) -> tuple[list[str], list[Any]]:
        def attempt() -> Any:
            graph = self._connected()
            timeout = min(int(1000 * seconds) or 1, self._config.get("TIMEOUT_MAX") or 2**31)
            try:
                return (graph.query if writes else graph.ro_query)(text, dict(arguments), timeout)
            except self._redis.ConnectionError:
                self._graph = None
                raise

        try:
            try:
                result = attempt()
            except self._redis.ConnectionError:
                if writes:
                    raise
                result = attempt()
        except self._redis.ResponseError as error:
            if "empty key" in str(error):
                return [], []
            raise
        columns, rows = [name for _, name in result.header or []], result.result_set or []
        if not writes and len(rows) == self._config.get("RESULTSET_SIZE", -1) > 1:
            whole = self._queries["engine/uncapped"].statements[0]
            whole = whole.replace("__COLUMNS__", ", ".join(f"`{name}`" for name in columns))
            rows = self._send(whole.replace(_SLOT, text), arguments, False, seconds)[1][0][0]
        return columns, rows

    def _connected(self) -> Any:
        with self._connecting:
            if not self._graph:
                self._graph = self._connect()
            return self._graph

    def _connect(self) -> Any:
        location = self._location
        # The client would otherwise send a write again after a stall, and so run it twice.
        options: dict[str, Any] = {"retry": None, "socket_connect_timeout": 4, "protocol": 2}
        # Older servers can cut a character in half.
        options["encoding_errors"] = "replace"
        options |= {"password": location.password} if location.password else {}
        url = self._embedded.restart() if self._embedded else location.uri
        deadline = time.monotonic() + OWN_QUERY_SECONDS
        while True:
            try:
                server = self._falkordb.FalkorDB.from_url(url, **options)
                self._config: dict[str, Any] = {}
                self.version = "unknown"
                # Hosted servers may refuse these two.
                with suppress(self._redis.ResponseError):
                    self._config = dict(server.execute_command("GRAPH.CONFIG", "GET", "*"))
                    number = max(m["ver"] for m in server.connection.module_list())
                    self.version = f"{number // 10000}.{number // 100 % 100}.{number % 100}"
                graph = server.select_graph(location.database)
                self._await_indexes(graph)
                return graph
            except self._redis.BusyLoadingError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    def _await_indexes(self, graph: Any) -> None:
        if graph.name in graph.client.list_graphs():
            while graph.ro_query(self._queries["engine/indexes"].statements[0]).result_set:
                time.sleep(0.02)

    def _converted(self, value: Any) -> Any:
        if isinstance(value, self._falkordb.Node):
            return values.node(value.labels or [], value.properties)
        if isinstance(value, self._falkordb.Edge):
            return values.relationship(value.relation, value.properties)
        if isinstance(value, self._falkordb.Path):
            return values.path(value.nodes(), value.edges())
        return value

    @contextmanager
    def _explained(self, doing: str) -> Iterator[None]:
        where, redis = self._location.shown, self._redis
        try:
            yield
        except redis.AuthenticationError:
            raise DatabaseConnectionError(
                f"{where} refused the login. Check MEMORY_FALKORDB_PASSWORD."
            ) from None
        except (redis.ConnectionError, redis.TimeoutError) as error:
            raise DatabaseConnectionError(
                f"Cannot reach {where}: {error} Start the server, or check MEMORY_FALKORDB_HOST "
                "and MEMORY_FALKORDB_PORT."
            ) from None
        except redis.RedisError as error:
            hint = " Load the FalkorDB module." if "unknown command" in str(error) else ""
            raise BackendError(f"{where} failed in {doing}: {str(error)[:300]}{hint}") from None


def _plain(value: Any) -> Any:
    return getattr(value, "properties", value)
