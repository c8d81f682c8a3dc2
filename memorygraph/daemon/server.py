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
import tempfile
import threading
import time
from contextlib import suppress
from io import BufferedIOBase
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import filelock

from memorygraph import errors, settings, wire
from memorygraph.settings import Settings

if TYPE_CHECKING:
    from memorygraph.daemon.local import Backend

# The shortest limit on a socket's path among Linux, macOS and the BSDs, with room to spare.
MAX_SOCKET_PATH = 100
TICK_SECONDS = 0.1
QUIET_SECONDS = 1.0
# The client that started us gets this long to connect, however short the idle time is.
FIRST_CLIENT_SECONDS = 5.0
GREETING_SECONDS = 10.0

log = logging.getLogger("memorygraph.daemon")


class Daemon:
    """Serves each connection in a thread, and leaves when it has had no client for a while."""

    def __init__(self, config: Settings) -> None:
        self._settings = config
        self._token = secrets.token_hex(16)
        self._service: Backend | None = None
        self._opening = threading.Lock()
        self._clients: set[socket.socket] = set()
        self._leave_at = time.monotonic() + max(config.idle_seconds, FIRST_CLIENT_SECONDS)
        self._last_request = time.monotonic()
        # The threads that are answering a request.
        self._under_way: set[int] = set()
        self._stopping = threading.Event()
        self._socket_path: Path | None = None

    def run(self) -> NoReturn:
        signal.signal(signal.SIGTERM, lambda *_: self._stopping.set())
        threading.Thread(target=self._accept, args=[self._listen()], daemon=True).start()
        while not self._stopping.wait(TICK_SECONDS):
            now = time.monotonic()
            is_working = self._service and self._service.is_working
            is_idle = not self._clients and now > self._leave_at
            # Open windows wait for a compaction, and then start the next daemon.
            if not is_working and (is_idle or (self._service and self._service.wants_compacting)):
                self._leave(may_compact=True)
            if self._store_is_gone():
                break
            if self._service and not self._under_way and now - self._last_request > QUIET_SECONDS:
                try:
                    self._service.use_quiet_moment()
                except Exception:
                    log.exception("Tidying up failed")
                    self._last_request = now + 60
        self._leave()

    def _listen(self) -> socket.socket:
        address: dict[str, object] = {"token": self._token, "pid": os.getpid()}
        if wire.has_unix_sockets():
            self._socket_path = _socket_path(self._settings.run_dir)
            self._socket_path.unlink(missing_ok=True)
            listener = socket.socket(socket.AF_UNIX)
            listener.bind(str(self._socket_path))
            listener.listen(128)
            address["socket"] = str(self._socket_path)
        else:
            listener = socket.create_server(("127.0.0.1", 0))
            address["port"] = listener.getsockname()[1]
        draft = self._settings.run_dir / f"{wire.ADDRESS_FILE}.new"
        draft.write_text(json.dumps(address), encoding="utf-8")
        draft.replace(self._settings.run_dir / wire.ADDRESS_FILE)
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
        # The store opens in another thread, so that `stop` does not wait for it.
        welcome = threading.Thread(target=self._answer, args=[greeting], daemon=True)
        welcome.start()
        while (request := wire.receive(stream, wire.MAX_MESSAGE_BYTES)).get("operation") != "stop":
            welcome.join()
            is_over = self._stopping.is_set() or self._store_is_gone()
            reply = None if is_over else self._answer(request)
            # While we are leaving, an error is only an effect of that: the client will retry.
            if reply is None or ("error" in reply and self._stopping.is_set()):
                break
            is_last = self._service and self._service.is_spent
            if is_last:
                self._stopping.set()
            client.sendall(wire.encode(reply))
            if is_last:
                break
        self._stopping.set()

    def _answer(self, request: dict[str, Any]) -> dict[str, Any]:
        self._under_way.add(threading.get_ident())
        try:
            backend = self._opened()
            from memorygraph.daemon import local

            return local.answer(backend, self._settings, request)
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
            self._under_way.discard(threading.get_ident())

    def _opened(self) -> "Backend":
        """Open the store. If that fails, each request tries again and is told why."""
        with self._opening:
            if not self._service and self._settings.location.engine == "cloud":
                from memorygraph.daemon.cloud import Remote

                self._service = Remote(self._settings)
            if not self._service:
                from memorygraph.daemon.service import Service

                self._service = Service(self._settings)
            return self._service

    def _store_is_gone(self) -> bool:
        """A write to a file that someone has deleted would be acknowledged and then lost."""
        where = self._settings.location
        return (
            bool(self._service)
            and not (where.file if where.path else self._settings.run_dir).exists()
        )

    def _leave(self, *, may_compact: bool = False) -> NoReturn:
        self._stopping.set()
        try:
            if not self._store_is_gone():
                (self._settings.run_dir / wire.ADDRESS_FILE).unlink(missing_ok=True)
                if self._socket_path:
                    self._socket_path.unlink(missing_ok=True)
                if self._service:
                    self._service.close(may_compact=may_compact)
        except Exception:
            log.exception("Closing the store failed")
        finally:
            # Other threads may be inside a download or a model. Their work is safe to drop.
            os._exit(0)


def _socket_path(run_dir: Path) -> Path:
    path = run_dir / "socket"
    if len(os.fsencode(path)) <= MAX_SOCKET_PATH:
        return path
    parent = tempfile.gettempdir() if len(os.fsencode(tempfile.gettempdir())) < 55 else "/tmp"
    folder = Path(parent, f"memorygraph-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        folder = Path(tempfile.mkdtemp(prefix="memorygraph-", dir=parent))
    return folder / hashlib.sha256(os.fsencode(run_dir)).hexdigest()[:16]


def main() -> None:
    os.umask(0o077)
    gc.set_threshold(settings.YOUNG_OBJECTS)
    config = settings.load()
    logging.basicConfig(level="WARNING", format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("memorygraph").setLevel(config.log_level)
    # A daemon that is leaving may hold the lock for a last checkpoint.
    with filelock.FileLock(config.run_dir / wire.DAEMON_LOCK, timeout=30):
        Daemon(config).run()


if __name__ == "__main__":
    main()
