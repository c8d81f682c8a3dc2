"""Keeps slow or idle peers from using up the server's connections."""

import asyncio
import logging
import sys
import time
from contextlib import suppress
from functools import cache
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

MAX_CONNECTIONS = 1000
# A peer has this long to send a request's headers.
HEADER_SECONDS = 10


@cache
def most_connections() -> int:
    """Raise the limit on open files, and tell how many connections it suffices for.

    A connection also needs one to the daemon, and some are accepted before others can be closed.
    """
    if sys.platform == "win32":
        return MAX_CONNECTIONS
    import resource

    files, allowed = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 4 * MAX_CONNECTIONS
    if allowed != resource.RLIM_INFINITY:
        wanted = min(wanted, allowed)
    if files != resource.RLIM_INFINITY and files < wanted:
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, allowed))
            files = wanted
    return MAX_CONNECTIONS if files == resource.RLIM_INFINITY else min(files, wanted) // 4


class LimitedConnection(H11Protocol):
    """It is dropped if no request comes in time, or if it has waited longest and room is needed."""

    _expiry: asyncio.TimerHandle | None = None

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._await_request()
        ours = [c for c in self.connections if isinstance(c, LimitedConnection)]
        staying = [c for c in ours if not c.transport.is_closing()]
        if len(staying) > most_connections():
            waiting = (c for c in staying if c.is_waiting)
            min(waiting, key=lambda c: c.waiting_since).transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._expiry:
            self._expiry.cancel()
        super().connection_lost(exc)

    def on_response_complete(self) -> None:
        self._await_request()
        super().on_response_complete()

    @property
    def is_waiting(self) -> bool:
        """Whether it has no request under way."""
        return not self.cycle or self.cycle.response_complete

    def _await_request(self) -> None:
        if self._expiry:
            self._expiry.cancel()
        self.waiting_since = time.monotonic()
        self._expiry = self.loop.call_later(HEADER_SECONDS, self._drop_if_waiting)

    def _drop_if_waiting(self) -> None:
        if self.is_waiting:
            self.transport.abort()


class OnceAMinute(logging.Filter):
    """Lets each message through once a minute, so that a flood of peers cannot fill the disk."""

    def __init__(self) -> None:
        super().__init__()
        self._last: dict[str, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        opening, now = str(record.msg)[:30], time.monotonic()
        if opening in self._last and now - self._last[opening] < 60:
            return False
        self._last[opening] = now
        return True
