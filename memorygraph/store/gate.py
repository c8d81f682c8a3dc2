"""Lets readers run side by side, and holds them all back for the few things that need that."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager


class Gate:
    """A lock for many readers, or for the one thread that has closed it.

    Readers that were held back go in before it can be closed again, so neither side starves.
    Only one thread at a time may try to close it.
    """

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._inside: Counter[int] = Counter()
        self._waiting: set[int] = set()
        self._closer: int | None = None

    @contextmanager
    def passing(self) -> Iterator[None]:
        """Read. A thread that is inside already, or has closed the gate, never waits."""
        thread = threading.get_ident()
        with self._changed:
            if self._closer in (None, thread) or thread in self._inside:
                self._inside[thread] += 1
            else:
                self._waiting.add(thread)
                self._changed.wait_for(lambda: thread in self._inside)
        try:
            yield
        finally:
            with self._changed:
                self._inside -= Counter([thread])
                self._changed.notify_all()

    @contextmanager
    def closed(self, patience: float | None = None) -> Iterator[bool]:
        """Hold new readers back, and tell whether the others have left within so many seconds."""
        if self._closer == threading.get_ident():
            yield True
            return
        with self._changed:
            self._closer = threading.get_ident()
            is_empty = self._changed.wait_for(lambda: not self._inside, patience)
        try:
            yield is_empty
        finally:
            with self._changed:
                self._closer = None
                self._inside.update(self._waiting)
                self._waiting.clear()
                self._changed.notify_all()
