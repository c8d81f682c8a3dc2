"""LadybugDB, the embedded default."""

import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from memorygraph import catalogue
from memorygraph.catalogue import Query, Type
from memorygraph.engines.base import Row
from memorygraph.errors import BackendError, DatabaseConnectionError

MEGABYTE = 2**20
BUFFER_POOL = 512 * MEGABYTE
CHECKPOINT_AFTER = 8 * MEGABYTE

_TYPES = {
    "string": "STRING",
    "time": "STRING",
    "int": "INT64",
    "float": "DOUBLE",
    "bool": "BOOL",
    "vector": f"FLOAT[{catalogue.VECTOR_SIZE}]",
}
_EXAMPLES = {"int": 2**62, "float": 0.0, "bool": False, "vector": [0.0] * catalogue.VECTOR_SIZE}


class Ladybug:
    """One process's exclusive hold on a database file."""

    name = "ladybugdb"
    dialect = "ladybug"

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self._library = _import_library()
        self.version: str = self._library.__version__
        self._path = path
        self._queries = catalogue.load(self.dialect)
        try:
            self._database = self._library.Database(
                str(path),
                read_only=read_only,
                buffer_pool_size=BUFFER_POOL,
                max_db_size=_address_space(),
                max_num_threads=1,
                checkpoint_threshold=CHECKPOINT_AFTER,
                # A crash can tear the log's last record, which was never acknowledged.
                throw_on_wal_replay_failure=False,
            )
        except RuntimeError as error:
            raise DatabaseConnectionError(
                f"Cannot open the store {path}: {error} It was left as it is."
            ) from None
        self._connect()

    def run(self, query: Query, arguments: Mapping[str, Any]) -> list[Row]:
        rows: list[Row] = []
        for statement in query.statements:
            text, values = _with_casts(statement, query.parameters, arguments)
            if not values and text.startswith("MATCH"):
                # Only a statement with parameters is prepared once and kept.
                values = {"unused": 0}
            try:
                result = self._connection.execute(text, values)
            except RuntimeError as error:
                raise BackendError(f"The store failed in {query.name}: {error}") from None
            columns = result.get_column_names()
            rows = [dict(zip(columns, row, strict=True)) for row in result.get_all()]
            result.close()
        return rows

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._control("engine/begin")
        try:
            yield
            self._control("engine/commit")
        except BaseException:
            # After a failed statement the engine has already rolled back.
            with suppress(BackendError):
                self._control("engine/rollback")
            raise

    def settle(self) -> None:
        self._control("engine/checkpoint")
        # A connection keeps each prepared statement, with its plan and its last arguments.
        self._connection.close()
        self._connect()

    def size(self) -> int:
        files = (self._path, self._path.with_name(self._path.name + ".wal"))
        return sum(file.stat().st_size for file in files if file.exists())

    def close(self) -> None:
        self._connection.close()
        self._database.close()

    def _connect(self) -> None:
        self._connection = self._library.Connection(self._database)
        self._control("engine/configure")

    def _control(self, name: str) -> None:
        self.run(self._queries[name], {})


def _with_casts(
    statement: str, types: Mapping[str, Type], arguments: Mapping[str, Any]
) -> tuple[str, dict[str, Any]]:
    """Tell the engine the types that it cannot infer from nulls, empty lists and plain floats."""
    values = {}

    def typed(name: str) -> str:
        kind, value = types[name], arguments[name]
        if value is None:
            # As a constant, a filter that is switched off costs nothing.
            return f"CAST(NULL AS {_type_name(kind)})"
        if kind.item and kind.item.fields:
            # A field that is null in every row has no type, so an example row goes first.
            values[name] = [_example(kind.item), *value]
            return f"CAST(${name} AS {_type_name(kind)})[2:]"
        values[name] = value
        needs_cast = kind.item or kind.kind == "vector"
        return f"CAST(${name} AS {_type_name(kind)})" if needs_cast else f"${name}"

    # A parameter after LIMIT makes the engine plan the statement again on every call.
    statement = re.sub(r"(?<=LIMIT )\$(\w+)", lambda found: f"{arguments[found[1]]:d}", statement)
    return catalogue.PARAMETER.sub(lambda found: typed(found[1]), statement), values


def _type_name(kind: Type) -> str:
    if kind.item:
        return f"{_type_name(kind.item)}[]"
    if kind.fields:
        return f"STRUCT({', '.join(f'{k} {_type_name(t)}' for k, t in kind.fields.items())})"
    return _TYPES[kind.kind]


def _example(kind: Type) -> Any:
    if kind.item:
        return [_example(kind.item)]
    if kind.fields:
        return {name: _example(field) for name, field in kind.fields.items()}
    return _EXAMPLES.get(kind.kind, "")


def _address_space() -> int:
    """The engine maps its largest possible size at once: 1 TB, or less under `ulimit -v`."""
    size = 2**40
    if sys.platform != "win32":
        import resource

        limit = resource.getrlimit(resource.RLIMIT_AS)[0]
        if limit != resource.RLIM_INFINITY:
            size = min(size, 1 << (limit // 4).bit_length() - 1)
    return size


def _import_library() -> Any:
    try:
        import ladybug
        import ladybug._lbug  # type: ignore[import-not-found, unused-ignore]
    except ImportError as error:
        raise DatabaseConnectionError(
            f"LadybugDB cannot be loaded: {error}. It needs OpenSSL 3. On macOS run `brew install "
            "openssl@3`; on Windows put libssl-3-x64.dll and libcrypto-3-x64.dll on the PATH."
        ) from None
    return ladybug
