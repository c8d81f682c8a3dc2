"""The background process that owns a store, so that any number of windows can share it."""

import gc
import hashlib
import hmac
import json
import logging
import os
import secrets
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from io import BufferedIOBase
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, Protocol

import filelock

from memorygraph import errors, settings, wire
from memorygraph.deadline import Deadline
from memorygraph.disk import signature
from memorygraph.settings import Settings

if TYPE_CHECKING:
    from memorygraph.daemon.cloud import Cloud
    from memorygraph.daemon.service import Service

# The shortest limit on a socket's path among Linux, macOS and the BSDs, with room to spare.
MAX_SOCKET_PATH = 100
TICK_SECONDS = 0.1
# How long the last events and commits may take to be stored when the daemon leaves.
CAPTURE_SECONDS = 5
QUIET_SECONDS = 1.0
# The client that started us gets this long to connect, however short the idle time is.
FIRST_CLIENT_SECONDS = 5.0
GREETING_SECONDS = 10.0
# Further requests wait for one of these to end.
MAX_REQUESTS = 256
# A thread that comes back from the engine waits this long for one that is busy in Python.
SWITCH_SECONDS = 0.0005

log = logging.getLogger("memorygraph.daemon")


class McpRelay(Protocol):
    """Answers the MCP requests of one connection."""

    def answer(
        self, relayed: Mapping[str, Any], call: Callable[[str, Mapping[str, Any]], str]
    ) -> str:
        """Given what a window relays, and a way to call a tool, give the line that answers."""

    def close(self) -> None: ...


class Daemon:
    """Serves each connection in a thread, and leaves when it has had no client for a while."""

    def __init__(self, config: Settings, new_relay: Callable[[], McpRelay]) -> None:
        self._settings, self._new_relay = config, new_relay
        self._token = secrets.token_hex(16)
        self._address_file = config.run_dir / wire.ADDRESS_FILE
        self._service: Service | Cloud | None = None
        self._opening = threading.Lock()
        self._workers = ThreadPoolExecutor(MAX_REQUESTS, "request")
        self._clients: set[socket.socket] = set()
        self._leave_at = time.monotonic() + max(config.idle_seconds, FIRST_CLIENT_SECONDS)
        self._last_request = time.monotonic()
        self._under_way: set[Deadline] = set()
        self._stopping = threading.Event()
        self._socket_path: Path | None = None

    def run(self, announce: Callable[[], None]) -> NoReturn:
        signal.signal(signal.SIGTERM, lambda *_: self._stopping.set())
        listener = self._listen()
        announce()
        published = signature(self._address_file)
        threading.Thread(target=self._accept, args=[listener], daemon=True).start()
        while not self._stopping.wait(TICK_SECONDS):
            # Clients could no longer find us, and would start a second daemon.
            if signature(self._address_file) != published or not self._has_reason_to_stay():
                break
        self._leave(owns_address=signature(self._address_file) == published)

    def _has_reason_to_stay(self) -> bool:
        service, now = self._service, time.monotonic()
        is_idle = not self._clients and not self._under_way and now > self._leave_at
        if not service:
            return not is_idle
        service.check_files()
        if service.is_replaced or (is_idle and service.may_leave()):
            return False
        if not self._under_way and now - self._last_request > QUIET_SECONDS:
            service.use_quiet_moment()
        return True

    def _listen(self) -> socket.socket:
        address: dict[str, object] = {"token": self._token, "pid": os.getpid()}
        if sys.platform != "win32" and wire.has_unix_sockets():
            self._socket_path = _socket_path(self._settings.run_dir)
            self._socket_path.unlink(missing_ok=True)
            listener = socket.socket(socket.AF_UNIX)
            listener.bind(str(self._socket_path))
            listener.listen(128)
            address["socket"] = str(self._socket_path)
        else:
            listener = socket.create_server(("127.0.0.1", 0))
            address["port"] = listener.getsockname()[1]
        draft = self._settings.run_dir / wire.SPARE_ADDRESS_FILE
        draft.touch()
        with draft.open("r+", encoding="utf-8") as out:
            out.write(json.dumps(address))
            out.truncate()
        # Windows refuses this while a client is reading the last daemon's address.
        for _ in range(100):
            with suppress(PermissionError):
                draft.replace(self._address_file)
                return listener
            time.sleep(0.02)
        draft.replace(self._address_file)
        return listener

    def _accept(self, listener: socket.socket) -> None:
        while True:
            try:
                client, _ = listener.accept()
            except OSError:
                log.exception("A connection could not be accepted")
                time.sleep(1)
                continue
            self._clients.add(client)
            threading.Thread(target=self._converse, args=[client], daemon=True).start()

    def _converse(self, client: socket.socket) -> None:
        with suppress(OSError), client, client.makefile("rb") as stream:
            client.settimeout(GREETING_SECONDS)
            greeting = wire.receive(stream, 2**16)
            if hmac.compare_digest(ascii(greeting.get("token")), ascii(self._token)):
                client.settimeout(None)
                client.sendall(wire.encode({"release": wire.RELEASE, "pid": os.getpid()}))
                self._serve(client, stream, greeting)
        self._leave_at = time.monotonic() + self._settings.idle_seconds
        self._clients.discard(client)

    def _serve(
        self, client: socket.socket, stream: BufferedIOBase, greeting: dict[str, Any]
    ) -> None:
        """This thread only reads, so it sees at once that a client has gone or wants us to stop."""
        deadline, relay = Deadline(), self._new_relay()
        earlier: Future[Any] = self._workers.submit(self._answer, greeting, Deadline(), relay)
        try:
            while (request := wire.receive(stream, wire.MAX_MESSAGE_BYTES)).get(
                "operation"
            ) != "stop":
                deadline = Deadline()
                earlier = self._workers.submit(
                    self._reply, client, request, deadline, relay, earlier
                )
            self._stopping.set()
        finally:
            deadline.cancel()
            earlier.add_done_callback(lambda _: relay.close())

    def _reply(
        self,
        client: socket.socket,
        request: dict[str, Any],
        deadline: Deadline,
        relay: McpRelay,
        earlier: Future[Any],
    ) -> None:
        earlier.result()
        reply = None if self._stopping.is_set() else self._answer(request, deadline, relay)
        service = self._service
        if service and service.is_replaced:
            self._stopping.set()
        # While we are leaving, an error is only an effect of that: the client will retry.
        is_answer = reply and not ("error" in reply and self._stopping.is_set())
        if service and service.needs_restart:
            self._stopping.set()
        with suppress(OSError):
            if is_answer:
                client.sendall(wire.encode(reply))
            if self._stopping.is_set():
                client.shutdown(socket.SHUT_RDWR)

    def _answer(
        self, request: dict[str, Any], deadline: Deadline, relay: McpRelay
    ) -> dict[str, Any]:
        self._under_way.add(deadline)
        try:
            if request.get("operation") == "mcp":
                return self._relay(request, deadline, relay)
            backend = self._opened()
            from memorygraph.daemon import routing

            return routing.answer(backend, self._settings, request, deadline)
        except errors.MemoryGraphError as error:
            return {"error": errors.to_wire(error)}
        except Exception as error:
            log.exception("%s failed", request.get("operation"))
            where = self._settings.run_dir / wire.LOG_FILE
            failure = errors.BackendError(
                f"Unexpected {type(error).__name__}. The details are in {where}."
            )
            return {"error": errors.to_wire(failure)}
        finally:
            self._last_request = time.monotonic()
            self._under_way.discard(deadline)

    def _relay(
        self, request: dict[str, Any], deadline: Deadline, relay: McpRelay
    ) -> dict[str, Any]:
        """A tool's call keeps the id of the message that brought it, so a retry writes once."""
        failures = []

        def call(tool: str, arguments: Mapping[str, Any]) -> str:
            asked = {"operation": tool, "arguments": arguments, "as_text": True}
            found = self._answer(request | asked, deadline, relay)
            if "error" in found:
                failures.append(found)
                raise errors.from_wire(found["error"])
            return str(found["result"])

        line = relay.answer(request["arguments"], call)
        is_leaving = self._stopping.is_set() or (self._service and self._service.is_replaced)
        return failures[0] if failures and is_leaving else {"result": line}

    def _opened(self) -> "Service | Cloud":
        """Open the store. If that fails, each request tries again and is told why."""
        with self._opening:
            if not self._service and self._settings.location.engine == "cloud":
                from memorygraph.daemon.cloud import Cloud

                self._service = Cloud(self._settings)
            if not self._service:
                from memorygraph.daemon.service import Service

                self._service = Service(self._settings)
            return self._service

    def _leave(self, *, owns_address: bool) -> NoReturn:
        self._stopping.set()
        try:
            if owns_address:
                wire.withdraw_address(self._settings.run_dir)
                if self._socket_path:
                    self._socket_path.unlink(missing_ok=True)
            for deadline in list(self._under_way):
                deadline.cancel()
            if self._service:
                from memorygraph.hooks import history
                from memorygraph.hooks.capture import background

                background.finish(CAPTURE_SECONDS)
                history.finish(CAPTURE_SECONDS)
                self._service.check_files()
                # Closing writes to the files, which must not happen to someone else's.
                if not self._service.is_replaced:
                    self._service.close()
        except Exception:
            log.exception("Closing the store failed")
        finally:
            # Other threads may be inside a download or a model. Their work is safe to drop.
            os._exit(0)


class _RedactingFormatter(logging.Formatter):
    """An error may quote the text that caused it."""

    def format(self, record: logging.LogRecord) -> str:
        # Importing the models would delay the daemon's start.
        from memorygraph.secrets.redaction import redacted

        return redacted(super().format(record))


def _socket_path(run_dir: Path) -> Path:
    if sys.platform == "win32":
        raise OSError("Windows has no Unix sockets")
    path = run_dir / "socket"
    # A client may have another encoding for file names than we do.
    if str(path).isascii() and len(str(path)) <= MAX_SOCKET_PATH:
        return path
    parent = tempfile.gettempdir()
    if not parent.isascii() or len(parent) >= 55:
        parent = "/tmp"
    folder = Path(parent, f"memorygraph-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        folder = Path(tempfile.mkdtemp(prefix="memorygraph-", dir=parent))
    return folder / hashlib.sha256(os.fsencode(run_dir)).hexdigest()[:16]


def main(new_relay: Callable[[], McpRelay], announce: Callable[[], None]) -> None:
    """`announce` is called once clients can connect."""
    os.umask(0o077)
    gc.set_threshold(settings.YOUNG_OBJECTS)
    sys.setswitchinterval(SWITCH_SECONDS)
    config = settings.load()
    handler = logging.StreamHandler()
    handler.setFormatter(_RedactingFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level="WARNING", handlers=[handler])
    logging.getLogger("memorygraph").setLevel(config.log_level)
    # A daemon that is leaving may hold the lock for a last checkpoint.
    with filelock.FileLock(config.run_dir / wire.DAEMON_LOCK, timeout=30):
        Daemon(config, new_relay).run(announce)
