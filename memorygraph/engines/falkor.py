"""FalkorDB, as a server or embedded."""

import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from memorygraph import catalogue
from memorygraph.catalogue import Query
from memorygraph.deadline import Deadline
from memorygraph.engines import values
from memorygraph.engines.base import OWN_QUERY_SECONDS, Engine, RawQuery, Row, require
from memorygraph.engines.falkor_connection import FalkorConnection
from memorygraph.errors import BackendError, DatabaseConnectionError, QueryError
from memorygraph.locations import Location
from memorygraph.models.results import Table

# A running read holds up every write, and the server cannot be told to drop it.
RAW_READ_SECONDS = 5


class Falkor(Engine):
    """A graph that other clients may be writing to. Its client has a pool of sockets."""

    dialect = "falkor"

    def __init__(self, location: Location) -> None:
        self.name = location.engine
        self.queries = catalogue.load(self.dialect)
        self._location = location
        self._falkordb = require("falkordb", self.name)
        self._redis = require("redis", self.name)
        self._embedded = None
        if location.path:
            from memorygraph.engines.falkor_lite import Server

            self._embedded = Server(location)
        self._connecting = threading.Lock()
        self._graph: Any = None
        try:
            self.run(self.queries["engine/revision"], {}, Deadline())
        except BaseException:
            self.close()
            raise

    def connect(self) -> FalkorConnection:
        return FalkorConnection(self)

    def run(self, query: Query, arguments: Mapping[str, Any], deadline: Deadline) -> list[Row]:
        """Send each statement of a query at once."""
        rows: list[Row] = []
        for text, used in catalogue.statements(query, arguments):
            deadline.check()
            given = {name: arguments[name] for name in used}
            try:
                rows = self.send(query.name, text, given, query.writes, deadline.remaining)
            except BackendError:
                deadline.check()
                raise
        return rows

    def send(
        self, name: str, text: str, arguments: Mapping[str, Any], writes: bool, seconds: float
    ) -> list[Row]:
        """Send one compiled statement."""
        with self._explained(name):
            columns, found = self._send(text, arguments, writes, min(seconds, OWN_QUERY_SECONDS))
        return [dict(zip(columns, map(_plain, row), strict=True)) for row in found]

    def await_indexes(self) -> None:
        with self._explained("building an index"):
            self._await_indexes(self._connected())

    def read_raw(self, raw: RawQuery) -> Table:
        raw = replace(raw, seconds=min(raw.seconds, RAW_READ_SECONDS))
        pool = ThreadPoolExecutor(1)
        answer = pool.submit(self._ask, raw, writes=False)
        pool.shutdown(wait=False)
        while not wait([answer], 0.05).done:
            if raw.cancelled.is_set():
                raise raw.stopped()
        return answer.result()

    def write_raw(self, raw: RawQuery) -> Table:
        return self._ask(raw, writes=True)

    def size(self) -> int:
        return self._embedded.size() if self._embedded else 0

    def close(self) -> None:
        if self._graph:
            self._graph.client.connection.close()
        if self._embedded:
            self._embedded.stop()

    def _ask(self, raw: RawQuery, *, writes: bool) -> Table:
        began = time.perf_counter()
        with self._explained("the query"):
            try:
                columns, rows = self._send(raw.text, raw.arguments, writes, raw.seconds)
            except (self._redis.ResponseError, ValueError) as error:
                stopped = "timed out" in str(error)
                raise raw.stopped() if stopped else QueryError(str(error)) from None
        found = values.table(columns, rows, raw.max_rows, self._converted)
        return Table(**found, seconds=time.perf_counter() - began)

    def _send(
        self,
        text: str,
        arguments: Mapping[str, Any],
        writes: bool,
        seconds: float,
    ) -> tuple[list[str], list[Any]]:
        def attempt() -> Any:
            graph = self._connected()
            timeout = min(max(1, int(1000 * seconds) + 1), self._config.get("TIMEOUT_MAX") or 2**31)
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
            slots = {"STATEMENT": text, "COLUMNS": ", ".join(f"`{name}`" for name in columns)}
            (whole,) = catalogue.statements(self.queries["engine/uncapped"], slots)
            rows = self._send(whole.text, arguments, False, seconds)[1][0][0]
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
            while graph.ro_query(self.queries["engine/indexes"].statements[0]).result_set:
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
            raise BackendError(
                f"{where} failed in {doing}: {str(error)[:300]}{hint}", {"query": doing}
            ) from None


def _plain(value: Any) -> Any:
    return getattr(value, "properties", value)
