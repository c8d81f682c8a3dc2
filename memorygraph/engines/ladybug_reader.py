"""Opens LadybugDB files, and answers a person's query in a process of its own.

Such a query may crash the engine, ignore an interrupt or take all memory. Here that costs
nothing: the daemon ends this process, and the agents never notice.
"""

import json
import locale
import os
import re
import sys
import threading
import time
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from memorygraph.engines import openssl, values
from memorygraph.errors import DatabaseConnectionError

MEGABYTE = 2**20
READER_MEMORY = 2048 * MEGABYTE
# The engine names the column of `type(r)` or `labels(n)` after a list of all its tables.
_LABEL_CALL = re.compile(r"LABEL\((\w+)\._ID,\[[\w,]*\]\)")


@cache
def library() -> Any:
    if sys.platform == "win32":
        # Otherwise the engine reads a path in the ANSI code page, and fails on a name like José.
        locale.setlocale(locale.LC_CTYPE, ".UTF8")
    openssl.register()
    try:
        import ladybug
        import ladybug._lbug  # type: ignore[import-not-found, unused-ignore]
    except ImportError as error:
        cause = str(error).strip().rstrip(".")
        raise DatabaseConnectionError(
            f"LadybugDB cannot be loaded: {cause}. It needs OpenSSL 3. {openssl.advice()}"
        ) from None
    return ladybug


def database(path: str, *, read_only: bool) -> Any:
    """Open a file. Failure raises `RuntimeError`."""
    size = Path(path).stat().st_size if Path(path).exists() else 0
    return library().Database(
        path,
        read_only=read_only,
        # Only a cap. A checkpoint may hold a whole column in memory, and fails if that is refused.
        buffer_pool_size=min(2048 * MEGABYTE + 4 * size, _address_space()),
        max_db_size=_address_space(),
        # Each query takes one thread, so this many can run side by side.
        max_num_threads=8,
        # A checkpoint beside a query can crash the engine, so the store chooses the moment.
        auto_checkpoint=False,
        # A crash can tear the log's last record, which was never acknowledged.
        throw_on_wal_replay_failure=False,
    )


def answer(
    connection: Any, text: str, arguments: Mapping[str, Any], max_rows: int
) -> dict[str, Any]:
    """Run a statement, and give the fields of a `Table`."""
    began = time.perf_counter()
    result = connection.execute(text, dict(arguments))
    columns = [_LABEL_CALL.sub(r"label(\1)", name) for name in result.get_column_names()]
    found = values.table(columns, result, max_rows, _converted)
    result.close()
    return found | {"seconds": time.perf_counter() - began}


def _converted(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if value.keys() == {"_NODES", "_RELS"}:
        return values.path(value["_NODES"], value["_RELS"])
    if not {"_ID", "_LABEL"} <= value.keys():
        return value
    properties = {name: item for name, item in value.items() if not name.startswith("_")}
    if "_SRC" in value:
        return values.relationship(value["_LABEL"], properties)
    return values.node([value["_LABEL"]], properties)


def _address_space() -> int:
    """The engine maps its largest possible size at once: 1 TB, or less under `ulimit -v`."""
    size = 2**40
    if sys.platform != "win32":
        import resource

        limit = resource.getrlimit(resource.RLIMIT_AS)[0]
        if limit != resource.RLIM_INFINITY:
            size = min(size, 1 << (limit // 4).bit_length() - 1)
    return size


def _watch(daemon: int) -> None:
    """Leave when the query has taken too much memory, or the daemon has gone."""
    if sys.platform == "win32":
        return
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    while os.getppid() == daemon:
        if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit > READER_MEMORY:
            break
        time.sleep(0.02)
    os._exit(1)


def main() -> None:
    threading.Thread(target=_watch, args=[os.getppid()], daemon=True).start()
    asked = json.load(sys.stdin)
    try:
        connection = library().Connection(database(asked.pop("path"), read_only=True), 1)
        found = answer(connection, **asked)
    except RuntimeError as error:
        found = {"error": str(error)}
    print(json.dumps(found), flush=True)
    os._exit(0)


if __name__ == "__main__":
    main()
