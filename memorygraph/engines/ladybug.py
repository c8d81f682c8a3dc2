"""LadybugDB, the embedded default."""

import ctypes
import json
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from memorygraph.disk import signature
from memorygraph.engines import ladybug_log, ladybug_reader
from memorygraph.engines.base import Engine, RawQuery
from memorygraph.engines.ladybug_connection import LadybugConnection, bound_raw
from memorygraph.errors import (
    BackendError,
    DamagedStoreError,
    DatabaseConnectionError,
    QueryError,
    ReplacedStoreError,
)
from memorygraph.models.results import Table

MAX_LOG_BYTES = 16 * 2**20
# Until the next checkpoint, each property that is set holds some 25 KB and slows reading down.
MAX_ASSIGNMENTS = 2000


class Ladybug(Engine):
    """One process's exclusive hold on a database file."""

    name = "ladybugdb"
    dialect = "ladybug"
    has_snapshots = True
    # On Windows no second process can open the file.
    isolates_raw_reads = sys.platform != "win32"

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.version = ladybug_reader.library().__version__
        self._path, self._log = path, Path(f"{path}.wal")
        self._checkpointing = threading.Lock()
        self._assignments = 0
        self._is_changing = self._is_replaced = False
        ladybug_log.cut_if_torn(path, self._log)
        try:
            self._database = _opened(str(path), read_only)
        except RuntimeError as error:
            is_sound = re.search(r"set lock|Permission denied|Read-only|No space|Mmap", str(error))
            kind = DatabaseConnectionError if is_sound else DamagedStoreError
            raise kind(f"Cannot open the store {path}: {error}") from None
        except (MemoryError, ValueError, IndexError, OverflowError) as error:
            raise DamagedStoreError(f"Cannot open the store {path}: {error!r}.") from None
        if not read_only and self._log.exists():
            # Otherwise every later start and every console query would replay the same log.
            self.checkpoint()
        self._as_left = signature(path), signature(self._log)

    def connect(self) -> LadybugConnection:
        return LadybugConnection(self._database, self._count_assignments)

    def read_raw(self, raw: RawQuery) -> Table:
        if not self.isolates_raw_reads:
            with closing(self.connect()) as connection:
                return connection.read(lambda: connection.ask(raw))
        text, arguments = bound_raw(raw)
        asked = {"path": str(self._path), "text": text, "arguments": arguments}
        deadline = time.monotonic() + raw.seconds
        while True:
            # A reader beside a writer is sound for as long as the writer only adds to its log.
            before = self._file_state()
            found = _ask_reader(asked | {"max_rows": raw.max_rows}, raw, deadline)
            if self._file_state() == before:
                break
        if "error" in found:
            raise QueryError(found["error"])
        return Table(**found)

    def checkpoint_pressure(self) -> float:
        log_bytes = self._log.stat().st_size if self._log.exists() else 0
        return max(log_bytes / MAX_LOG_BYTES, self._assignments / MAX_ASSIGNMENTS)

    def checkpoint(self) -> None:
        with self._checkpointing, closing(self.connect()) as connection:
            try:
                connection.control("engine/checkpoint")
            except BackendError as error:
                reason = error.message.partition(": ")[2]
                raise BackendError(
                    f"The store could not fold its log into its file: {reason}"
                ) from None
        self._assignments = 0

    def release_memory(self) -> None:
        with self._checkpointing:
            # The cache's limit must be generous for checkpoints, and only closing gives it back.
            self._database.close()
            self._database = _opened(str(self._path), False)
        if sys.platform == "linux":
            # The C library would keep what a bulk load has freed.
            with suppress(AttributeError):
                ctypes.CDLL(None).malloc_trim(0)

    @contextmanager
    def watching_files(self) -> Iterator[None]:
        if self._is_changing:
            yield
            return
        file, log = signature(self._path), signature(self._log)
        if self._is_replaced or (file, log) != self._as_left:
            if file and file != self._as_left[0] and log == self._as_left[1]:
                # Our log does not fit another file. The journal has all that is in it.
                self._log.unlink(missing_ok=True)
            self._is_replaced = True
            raise ReplacedStoreError.of(self._path)
        self._is_changing = True
        try:
            yield
        finally:
            self._is_changing = False
            self._as_left = signature(self._path), signature(self._log)
        now = self._as_left[0]
        if not now or not file or now[0] != file[0]:
            self._is_replaced = True
            raise ReplacedStoreError.of(self._path)

    def size(self) -> int:
        return sum(file.stat().st_size for file in (self._path, self._log) if file.exists())

    def close(self) -> None:
        self._database.close()

    def _count_assignments(self, count: int) -> None:
        self._assignments += count

    def _file_state(self) -> object:
        with self._checkpointing:
            return signature(self._path)


def _opened(path: str, read_only: bool) -> Any:
    try:
        return ladybug_reader.database(path, read_only=read_only)
    except RuntimeError as error:
        if "checkpoint recovery is pending" not in str(error):
            raise
    # We were killed in a checkpoint, which only a writer can finish.
    return ladybug_reader.database(path, read_only=False)


def _ask_reader(asked: object, raw: RawQuery, deadline: float) -> dict[str, Any]:
    command = [sys.executable, "-X", "utf8", "-P", "-m", ladybug_reader.__name__]
    unsent: bytes | None = json.dumps(asked).encode()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as reader:
        while not raw.cancelled.is_set() and time.monotonic() < deadline:
            with suppress(subprocess.TimeoutExpired):
                sending, unsent = unsent, None
                output, _ = reader.communicate(sending, timeout=1 if sending else 0.05)
                failure = {"error": "The query crashed the engine or took too much memory."}
                return failure if reader.returncode else dict(json.loads(output))
        reader.kill()
    raise raw.stopped()
