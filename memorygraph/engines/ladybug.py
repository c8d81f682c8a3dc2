"""LadybugDB, the embedded default."""

import ctypes
import json
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from memorygraph import catalogue
from memorygraph.catalogue import Query
from memorygraph.engines import ladybug_reader
from memorygraph.engines.base import RawQuery, Row, T
from memorygraph.engines.ladybug_types import prepared
from memorygraph.errors import BackendError, DamagedStoreError, DatabaseConnectionError, QueryError
from memorygraph.models.results import Table

# Until the next checkpoint, each property that is set holds some 25 KB and slows reading down.
MAX_ASSIGNMENTS = 2000
_ANY_LINK = "(m)-[r]-"
_CREATED_TYPE = re.compile(r"-\[:(\w+) ")


class Ladybug:
    """One process's exclusive hold on a database file."""

    name = "ladybugdb"
    dialect = "ladybug"

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self._library = ladybug_reader.library()
        self.version: str = self._library.__version__
        self._path = path
        self._queries = catalogue.load(self.dialect)
        # Held during whatever may checkpoint, which is the only time that the file changes.
        self._running = threading.RLock()
        # At least the relationship types that are in use, once `_knows_types`.
        self._types: set[str] = set()
        self._knows_types = False
        self._assignments = 0
        self._fault = ""
        try:
            self._database = _opened(str(path), read_only)
        except RuntimeError as error:
            is_sound = re.search(r"set lock|Permission denied|Read-only|No space|Mmap", str(error))
            kind = DatabaseConnectionError if is_sound else DamagedStoreError
            raise kind(f"Cannot open the store {path}: {error}") from None
        except (MemoryError, ValueError, IndexError, OverflowError) as error:
            raise DamagedStoreError(f"Cannot open the store {path}: {error!r}.") from None
        self._connect()
        if not read_only and Path(f"{path}.wal").exists():
            # Otherwise every later start and every console query would replay the same log.
            self._checkpoint()

    def run(self, query: Query, arguments: Mapping[str, Any]) -> list[Row]:
        rows: list[Row] = []
        for statement in query.statements:
            if query.name == "links/create":
                self._types.update(_CREATED_TYPE.findall(statement))
            if "SET " in statement:
                self._assignments += statement.count(" = ")
            narrow = (
                self._narrowed(statement, arguments.get("types"))
                if _ANY_LINK in statement
                else statement
            )
            text, values = prepared(narrow, query.parameters, arguments)
            if not values and text.startswith("MATCH"):
                # Only a statement with parameters is prepared once and kept.
                values = {"unused": 0}
            try:
                with self._running:
                    result = self._connection.execute(text, values)
            except RuntimeError as error:
                raise BackendError(f"The store failed in {query.name}: {error}") from None
            columns = result.get_column_names()
            rows = [dict(zip(columns, row, strict=True)) for row in result.get_all()]
            result.close()
        return rows

    def atomically(self, work: Callable[[], T]) -> T:
        with self._running:
            if self._fault:
                raise BackendError(f"The store could not fold its log into its file: {self._fault}")
            if self._assignments > MAX_ASSIGNMENTS:
                self._checkpoint()
            self._control("engine/begin")
            try:
                result = work()
                self._commit()
            except BaseException:
                # After a failed statement the engine has already rolled back.
                with suppress(BackendError):
                    self._control("engine/rollback")
                raise
        return result

    def define(self, migration: Query, record: Callable[[], object]) -> None:
        self.atomically(lambda: (self.run(migration, {}), record()))

    def read(self, question: RawQuery) -> Table:
        if sys.platform == "win32":
            # Here no second process can open the file.
            return self.write(question)
        text, arguments = _bound(question)
        asked = {"path": str(self._path), "text": text, "arguments": arguments}
        deadline = time.monotonic() + question.seconds
        while True:
            # A reader beside a writer is sound for as long as the writer only adds to its log.
            before = self._file_state()
            found = _ask_reader(asked | {"max_rows": question.max_rows}, question, deadline)
            if self._file_state() == before:
                break
        if "error" in found:
            raise QueryError(found["error"])
        return Table(**found)

    def write(self, question: RawQuery) -> Table:
        done, self._knows_types = threading.Event(), False

        def interrupt() -> None:
            deadline = time.monotonic() + question.seconds
            while not done.wait(0.05):
                if question.cancelled.is_set() or time.monotonic() > deadline:
                    self._connection.interrupt()

        def work() -> Table:
            watcher = threading.Thread(target=interrupt)
            watcher.start()
            try:
                found = ladybug_reader.answer(
                    self._connection, *_bound(question), question.max_rows
                )
            except RuntimeError as error:
                stopped = "Interrupted" in str(error)
                raise question.stopped() if stopped else QueryError(str(error)) from None
            finally:
                done.set()
                watcher.join()
            return Table(**found)

        return self.atomically(work)

    def settle(self) -> None:
        with self._running:
            self._checkpoint()
            # Only closing gives back the cache, and the statements with their last arguments.
            self.close()
            self._database = _opened(str(self._path), False)
            self._connect()
        if sys.platform == "linux":
            # The C library would keep what a bulk load has freed.
            with suppress(AttributeError):
                ctypes.CDLL(None).malloc_trim(0)

    def size(self) -> int:
        files = (self._path, Path(f"{self._path}.wal"))
        return sum(file.stat().st_size for file in files if file.exists())

    def close(self) -> None:
        self._connection.close()
        self._database.close()

    def _commit(self) -> None:
        try:
            self._control("engine/commit")
        except BackendError as error:
            if "committed successfully" not in error.message:
                raise
            # This write stands. The next is refused, so that a new process recovers the file.
            self._fault = error.message.rpartition("restart: ")[2]

    def _checkpoint(self) -> None:
        self._control("engine/checkpoint")
        self._assignments = 0

    def _connect(self) -> None:
        self._connection = self._library.Connection(self._database)
        self._control("engine/configure")

    def _narrowed(self, statement: str, wanted: list[str] | None) -> str:
        """Name the tables that can matter, since each of the 35 costs time even if it is empty."""
        if not self._knows_types:
            self._knows_types = True
            self._types |= {
                row["type"] for row in self.run(self._queries["engine/types_in_use"], {})
            }
        is_filter = wanted and "$types IS NULL OR type" in statement
        names = sorted(self._types.intersection(wanted or ()) if is_filter else self._types)
        return statement.replace(_ANY_LINK, f"(m)-[r:{'|'.join(names) or 'SOLVES'}]-")

    def _control(self, name: str) -> None:
        self.run(self._queries[name], {})

    def _file_state(self) -> tuple[int, int]:
        with self._running:
            status = self._path.stat()
        return status.st_mtime_ns, status.st_size


def _opened(path: str, read_only: bool) -> Any:
    try:
        return ladybug_reader.database(path, read_only=read_only)
    except RuntimeError as error:
        if "checkpoint recovery is pending" not in str(error):
            raise
    # We were killed in a checkpoint, which only a writer can finish.
    return ladybug_reader.database(path, read_only=False)


def _bound(question: RawQuery) -> tuple[str, Mapping[str, Any]]:
    (text,), types = question.query.statements, question.query.parameters
    return prepared(text, types, question.arguments) if types else (text, question.arguments)


def _ask_reader(asked: object, question: RawQuery, deadline: float) -> dict[str, Any]:
    command = [sys.executable, "-P", "-m", ladybug_reader.__name__]
    unsent: bytes | None = json.dumps(asked).encode()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as reader:
        while not question.cancelled.is_set() and time.monotonic() < deadline:
            with suppress(subprocess.TimeoutExpired):
                sending, unsent = unsent, None
                output, _ = reader.communicate(sending, timeout=1 if sending else 0.05)
                failure = {"error": "The query crashed the engine or took too much memory."}
                return failure if reader.returncode else dict(json.loads(output))
        reader.kill()
    raise question.stopped()
