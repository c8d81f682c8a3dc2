"""Ends a request's work when its time is up, or when its sender no longer wants it."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from memorygraph.errors import StoppedError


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

    def cancel(self) -> None:
        """Stop the work. Any thread may call this."""
        with self._lock:
            self.cancelled.set()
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
        """Have a function called if the request is cancelled during the block."""
        with self._lock:
            self._interrupts.append(interrupt)
        try:
            self.check()
            yield
        finally:
            with self._lock:
                self._interrupts.remove(interrupt)
