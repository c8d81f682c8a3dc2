"""Calls operations on the service, and carries on when its daemon is replaced or dies."""

import os
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memorygraph import errors, wire
from memorygraph.client import connection
from memorygraph.deadline import Deadline
from memorygraph.settings import Settings
from memorygraph.text import times

if TYPE_CHECKING:
    from memorygraph.repository.projects import Project

ATTEMPTS = 6
# Long enough for a first start that brings in a very large store.
TIMEOUT_SECONDS = 1800.0
_TIMES = (
    "as_of",
    "known_at",
    "since",
    "until",
    "valid_from",
    "valid_until",
    "at",
    "created_after",
    "created_before",
)


class Client:
    """Safe to share between threads. Calls that overlap each take a connection of their own."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._idle: list[connection.DaemonConnection] = []
        self.caller: dict[str, Any] = {
            "redacts": settings.redacts,
            "allow_cycles": settings.allow_cycles,
            "embeddings": settings.embeddings,
            "conversation": os.urandom(16).hex(),
            "embedding_model": settings.embedding_model,
            "hooks": settings.hooks._asdict(),
            "project_name": settings.variables.get("MEMORYGRAPH_PROJECT"),
        }
        self.work_in(own_folder())

    def work_in(self, folder: str) -> None:
        """Make later calls from this folder, and so in its project."""
        self.caller = self.caller | {"folder": _as_utf8(folder)}

    def project_of(self, folder: str = "") -> "Project":
        """The project of a folder, by default our own, with all its names in the store."""
        from memorygraph.repository.projects import Project

        name, aliases, root = self.call("project", {"folder": _as_utf8(folder)})
        return Project(name, tuple(aliases), root)

    def call(
        self,
        operation: str,
        arguments: Mapping[str, Any] | None = None,
        deadline: Deadline | None = None,
    ) -> Any:
        """Run an operation, and give its result as JSON data. Cancelling the deadline stops it."""
        return self.send(self.message(operation, arguments or {}), deadline)["result"]

    def text(
        self,
        operation: str,
        arguments: Mapping[str, Any] | None = None,
        deadline: Deadline | None = None,
    ) -> str:
        """Run an operation, and give its result as an agent reads it."""
        message = self.message(operation, arguments or {}) | {"as_text": True}
        return str(self.send(message, deadline)["result"])

    def begin_conversation(self) -> None:
        """Keep later writes apart from the earlier ones, for `undo`."""
        self.caller = self.caller | {"conversation": os.urandom(16).hex()}

    def close(self) -> None:
        """Let go of the daemon. A later call connects again."""
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def message(self, operation: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """Make the message of `wire` that asks for an operation."""
        return {
            # Every attempt has the same id, so the service can tell that a write is already done.
            "id": os.urandom(16).hex(),
            "operation": operation,
            "arguments": with_exact_times(arguments),
            "caller": self.caller | {"cwd": _as_utf8(_current_folder())},
            "as_text": False,
        }

    def send(self, message: Mapping[str, Any], deadline: Deadline | None = None) -> dict[str, Any]:
        """Send a message of `wire` as it is, and give the whole answer. An error is raised."""
        encoded = wire.encode(message)
        if len(encoded) > wire.MAX_MESSAGE_BYTES:
            raise errors.ValidationError(
                f"Validation error: the request has {len(encoded):,} bytes; the limit is "
                f"{wire.MAX_MESSAGE_BYTES:,}. Shorten or split it."
            )
        # A raw write has no receipt, so it must not be sent twice.
        attempts = 1 if message["arguments"].get("may_write") else ATTEMPTS
        answer = self._exchange(encoded, attempts, deadline or Deadline())
        if "error" in answer:
            raise errors.from_wire(answer["error"])
        return answer

    def _exchange(self, message: bytes, attempts: int, deadline: Deadline) -> dict[str, Any]:
        for _ in range(attempts):
            try:
                with ExitStack() as on_failure:
                    line = self._connection()
                    # Whatever goes wrong, a late answer must not be taken for the next call's.
                    on_failure.callback(line.close)
                    with deadline.interrupted_by(line.hang_up):
                        answer = line.exchange(message, TIMEOUT_SECONDS)
                    if not deadline.cancelled.is_set():
                        on_failure.pop_all()
                        self._idle.append(line)
                    return answer
            except TimeoutError:
                break
            except OSError:
                deadline.check()
                # The other connections led to the same daemon.
                self.close()
        raise errors.DatabaseConnectionError(
            "The daemon keeps stopping or does not answer, so the request may not have been "
            f"carried out. Its log is {self.settings.run_dir / wire.LOG_FILE}. If the store is "
            "damaged, `memorygraph repair` rebuilds it."
        )

    def _connection(self) -> connection.DaemonConnection:
        try:
            return self._idle.pop()
        except IndexError:
            return connection.connect(self.settings, self.caller)


def own_folder() -> str:
    return os.environ.get("CLAUDE_PROJECT_DIR") or _current_folder()


def _current_folder() -> str:
    try:
        return str(Path.cwd())
    except OSError:
        return ""


def _as_utf8(path: str) -> str:
    """Spell a path as the daemon does, whose file names are UTF-8 in every locale."""
    return os.fsencode(path).decode(errors="surrogateescape")


def with_exact_times(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Turn the times among the arguments, which may be words such as "now", into instants."""
    exact = {name: _with_offset(v) if name in _TIMES else v for name, v in arguments.items()}
    if isinstance(changes := exact.get("changes"), Mapping):
        exact["changes"] = {k: _with_offset(v) if k in _TIMES else v for k, v in changes.items()}
    return exact


def _with_offset(value: object) -> object:
    """A time without an offset is the caller's local time, which the daemon cannot know."""
    if isinstance(value, str | date):
        with suppress(ValueError, OverflowError, OSError):
            return times.read(str(value)).isoformat()
        return str(value)
    return value
