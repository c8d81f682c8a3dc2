"""Configuration: the environment variables, and where they put the files."""

import hashlib
import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from memorygraph.errors import ConfigurationError

BACKENDS = {"ladybugdb": "ladybugdb", "sqlite": "sqlite", "auto": "ladybugdb"}
PROFILES = {
    "core": "core",
    "extended": "extended",
    "lite": "core",
    "standard": "extended",
    "full": "extended",
}
LOG_LEVELS = {name.lower(): name for name in ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")}
_SWITCH = {
    **dict.fromkeys(("on", "true", "1", "yes"), "on"),
    **dict.fromkeys(("off", "false", "0", "no"), "off"),
}
UNAVAILABLE_BACKENDS = ("neo4j", "memgraph", "falkordb", "falkordblite", "turso", "cloud")


class Settings(NamedTuple):
    """What one process was configured with."""

    home: Path
    backend: str
    db_path: Path
    sqlite_path: Path
    profile: str
    log_level: str
    allow_cycles: bool
    embeddings: bool
    embedding_model: str | None
    idle_seconds: float

    @property
    def run_dir(self) -> Path:
        """The folder of the locks, the address and the log of this store's daemon."""
        return self.home / "run" / _short_name(self.db_path)

    def environment(self) -> dict[str, str]:
        """The variables that give a daemon this store, from whichever folder it runs in."""
        return {
            "MEMORYGRAPH_HOME": str(self.home),
            "MEMORY_BACKEND": self.backend,
            "MEMORY_LADYBUGDB_PATH": str(self.db_path),
            "MEMORY_SQLITE_PATH": str(self.sqlite_path),
            "MEMORY_LOG_LEVEL": self.log_level,
            "MEMORYGRAPH_IDLE_SECONDS": str(self.idle_seconds),
        }


def load(overrides: Mapping[str, str | None] | None = None) -> Settings:
    """Read the environment. Overrides, by variable name, win. A blank value counts as unset."""
    given = [*os.environ.items(), *(overrides or {}).items()]
    env = {name: value.strip() for name, value in given if value and value.strip()}
    home = _path(env.get("MEMORYGRAPH_HOME", "~/.memorygraph"))
    sqlite_path = _path(env.get("MEMORY_SQLITE_PATH", str(home / "memory.db")))
    return Settings(
        home=home,
        backend=_backend(env),
        db_path=_db_path(env, home, sqlite_path),
        sqlite_path=sqlite_path,
        profile=_choice(env, "MEMORY_TOOL_PROFILE", PROFILES, "core"),
        log_level=_choice(env, "MEMORY_LOG_LEVEL", LOG_LEVELS, "info"),
        allow_cycles=env.get("MEMORY_ALLOW_CYCLES", "").lower() == "true",
        embeddings=_choice(env, "MEMORY_EMBEDDINGS", _SWITCH, "on") == "on",
        embedding_model=_model(env.get("MEMORY_EMBEDDING_MODEL")),
        idle_seconds=_seconds(env, "MEMORYGRAPH_IDLE_SECONDS", 60),
    )


def make_private_dir(path: Path) -> None:
    """Create a folder, and any missing parents, for the owner alone."""
    for folder in (*reversed(path.parents), path):
        if not folder.is_dir():
            folder.mkdir(mode=0o700, exist_ok=True)


def _db_path(env: Mapping[str, str], home: Path, sqlite_path: Path) -> Path:
    if named := env.get("MEMORY_LADYBUGDB_PATH") or env.get("LADYBUGDB_PATH"):
        return _path(named)
    if sqlite_path == _path(str(home / "memory.db")):
        return home / "graph.lbug"
    # People give each project its own SQLite file to keep memories apart, so they stay apart.
    return home / "stores" / f"{_short_name(sqlite_path)}.lbug"


def _backend(env: Mapping[str, str]) -> str:
    name = env.get("MEMORY_BACKEND", "").lower()
    if name in UNAVAILABLE_BACKENDS:
        raise ConfigurationError(
            f"The {name} backend is not available in this release. Unset MEMORY_BACKEND to use "
            "the embedded store, and bring your data over with `memorygraph import`."
        )
    return _choice(env, "MEMORY_BACKEND", BACKENDS, "ladybugdb")


def _short_name(path: Path) -> str:
    return f"{path.stem[:24]}-{hashlib.sha256(os.fsencode(path)).hexdigest()[:10]}"


def _path(text: str) -> Path:
    return Path(text).expanduser().resolve()


def _model(name: str | None) -> str | None:
    is_folder = name and (name.startswith(("~", ".")) or Path(name).is_dir())
    return str(_path(name)) if name and is_folder else name


def _choice(env: Mapping[str, str], name: str, choices: Mapping[str, str], default: str) -> str:
    value = env.get(name, default)
    if value.lower() not in choices:
        raise ConfigurationError(f"{name} is {value!r}. Use one of: {', '.join(choices)}.")
    return choices[value.lower()]


def _seconds(env: Mapping[str, str], name: str, default: float) -> float:
    try:
        seconds = float(env.get(name, default))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise ConfigurationError(f"{name} is {env[name]!r}. Use a number of seconds, such as 60.")
    return seconds
