"""Ends a request's work when its time is up, or when its sender no longer wants it."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from weakref import WeakSet

from memorygraph.errors import StoppedError

WATCH_SECONDS = 0.1


class Deadline:
    """It has no time limit until `limit` sets one."""

    def __init__(self) -> None:
        self.cancelled = threading.Event()
        self._seconds = self._end = math.inf
        self._interrupts: list[Callable[[], object]] = []
        self._lock = threading.Lock()

    @property
    def remaining(self) -> float:
        """Seconds."""
        return self._end - time.monotonic()

    def limit(self, seconds: float) -> None:
        """Allow this much time from now on."""
        self._seconds, self._end = seconds, time.monotonic() + seconds
        _watcher().add(self)

    def cancel(self) -> None:
        """Stop the work. Any thread may call this."""
        self.cancelled.set()
        self.interrupt_if_over()

    def interrupt_if_over(self) -> None:
        if self.cancelled.is_set() or self.remaining <= 0:
            with self._lock:
                for interrupt in self._interrupts:
                    interrupt()

    def check(self) -> None:
        """Raise `StoppedError` if the work should not go on."""
        if self.cancelled.is_set():
            raise StoppedError("The request was cancelled.")
        if self.remaining <= 0:
            raise StoppedError(
                f"The request was stopped after {self._seconds:g} s, and changed nothing. "
                "Narrow it, or try again when the store is less busy."
            )

    @contextmanager
    def interrupted_by(self, interrupt: Callable[[], object]) -> Iterator[None]:
        """Have a function called if the request is cancelled, or runs out of time, in the block."""
        with self._lock:
            self._interrupts.append(interrupt)
        try:
            self.check()
            yield
        finally:
            with self._lock:
                self._interrupts.remove(interrupt)


class _Watcher:
    """One thread for all the deadlines that have a limit, for as long as they are in use."""

    def __init__(self) -> None:
        self._deadlines: WeakSet[Deadline] = WeakSet()
        self._lock = threading.Lock()
        threading.Thread(target=self._watch, name="deadlines", daemon=True).start()

    def add(self, deadline: Deadline) -> None:
        with self._lock:
            self._deadlines.add(deadline)

    def _watch(self) -> None:
        while True:
            time.sleep(WATCH_SECONDS)
            with self._lock:
                deadlines = list(self._deadlines)
            for deadline in deadlines:
                deadline.interrupt_if_over()


@cache
def _watcher() -> _Watcher:
    return _Watcher()
