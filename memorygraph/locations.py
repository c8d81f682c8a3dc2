"""Where a store is: a file, or a database on a server."""

import hashlib
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from memorygraph.errors import ConfigurationError


class Location(NamedTuple):
    """An embedded store has a `path`, and a server a `uri`. One that is synchronised has both."""

    engine: str
    path: Path | None = None
    uri: str = ""
    user: str = ""
    password: str = ""
    database: str = ""

    @property
    def file(self) -> Path:
        """What an embedded engine writes. FalkorDBLite's `path` stays memorygraphMCP's."""
        assert self.path
        return Path(f"{self.path}.store") if self.engine == "falkordblite" else self.path

    @property
    def shown(self) -> str:
        """How to name it to people, without any secret."""
        return str(self.file) if self.path else masked(self.uri)

    @property
    def key(self) -> str:
        """A short name for files about it. Other credentials give another name."""
        if self.path and not self.uri:
            return short_name(self.path.stem, self.file)
        return short_name(self.engine, repr(tuple(self)))


def named(backend: str, env: Mapping[str, str], home: Path, sqlite_path: Path) -> Location:
    """Read a backend's variables."""

    def get(name: str, default: str = "") -> str:
        return env.get(f"MEMORY_{name}") or env.get(name, default)

    if backend in ("neo4j", "memgraph"):
        prefix, default = backend.upper(), "neo4j" if backend == "neo4j" else ""
        uri = get(f"{prefix}_URI", "bolt://localhost:7687")
        _check_scheme(f"MEMORY_{prefix}_URI", uri, r"(bolt|neo4j)(\+s|\+ssc)?", "bolt")
        login = (
            get(f"{prefix}_USER") or get(f"{prefix}_USERNAME", default),
            get(f"{prefix}_PASSWORD"),
        )
        return Location(backend, None, uri, *login, get(f"{prefix}_DATABASE", default))
    if backend == "cloud":
        url, key = (env.get(f"MEMORYGRAPH_API_{name}", "") for name in ("URL", "KEY"))
        if not url or not key:
            raise ConfigurationError(
                "The cloud backend needs MEMORYGRAPH_API_URL and MEMORYGRAPH_API_KEY. There is no "
                "hosted service: run `memorygraph serve`, and make a key with `memorygraph keys "
                "create`. To bring data over from memorygraphMCP's service, run its own `export "
                "--format json`, and then `memorygraph import` here."
            )
        _check_scheme("MEMORYGRAPH_API_URL", url, "https?", "https")
        return Location(backend, uri=url.rstrip("/").removesuffix("/api/v1"), password=key)
    if backend == "turso":
        url = get("TURSO_DATABASE_URL") or get("TURSO_URL") or env.get("MEMORYGRAPH_TURSO_URL", "")
        _check_scheme("TURSO_DATABASE_URL", url, "libsql|turso|https?", "libsql")
        token = get("TURSO_AUTH_TOKEN") or env.get("MEMORYGRAPH_TURSO_TOKEN", "")
        return Location(backend, home / f"stores/{short_name('turso', url)}.lbug", url, "", token)
    graph = get("FALKORDB_GRAPH", "memorygraph")
    if backend == "falkordb":
        host, port = get("FALKORDB_HOST", "localhost"), get("FALKORDB_PORT", "6379")
        host = f"[{host}]" if ":" in host and not host.startswith("[") else host
        uri = get("FALKORDB_URI", f"redis://{host}:{port}")
        _check_scheme("MEMORY_FALKORDB_URI", uri, "(redis|falkor)s?", "redis")
        return Location(backend, uri=uri, password=get("FALKORDB_PASSWORD"), database=graph)
    if backend == "falkordblite":
        path = absolute(get("FALKORDBLITE_PATH", str(home / "falkordblite.db")))
        return Location(backend, path, database="memorygraph")
    if chosen := get("LADYBUGDB_PATH"):
        return Location("ladybugdb", absolute(chosen))
    if sqlite_path == absolute(str(home / "memory.db")):
        return Location("ladybugdb", (home / "graph.lbug").resolve())
    # People give each project its own SQLite file to keep memories apart, so they stay apart.
    file = home / f"stores/{short_name(sqlite_path.stem, sqlite_path)}.lbug"
    return Location("ladybugdb", file.resolve())


def answers(location: Location) -> bool:
    """Tell whether something listens at a Bolt server's address."""
    import socket
    from urllib.parse import urlsplit

    address = urlsplit(location.uri)
    try:
        socket.create_connection((address.hostname or "", address.port or 7687), timeout=1).close()
    except OSError:
        return False
    return True


def masked(text: str) -> str:
    """Hide the secrets that a URL can hold: before its @, and in its query."""
    return re.sub(r"(?<=://).*(?=@)|(?<=\?).+", "***", text)


def absolute(path: str) -> Path:
    return Path(path).expanduser().resolve()


def short_name(hint: str, whole: str | Path) -> str:
    return f"{hint[:24]}-{hashlib.sha256(os.fsencode(whole)).hexdigest()[:10]}"


def _check_scheme(variable: str, uri: str, schemes: str, usual: str) -> None:
    found = re.fullmatch(
        rf"(?:{schemes})://(?:.*@)?(?:[^/:?]+|\[.+\])(?::(?P<port>\d+))?([/?].*)?", uri
    )
    if not found or int(found["port"] or 0) > 65535:
        raise ConfigurationError(f"{variable} is {masked(uri)!r}. Use {usual}://HOST:PORT.")
