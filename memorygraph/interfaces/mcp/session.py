"""A session of the SDK's server, for the requests that a window's stdio process passes on.

Each request brings its handshake along, so any daemon can begin a new session for it.
"""

import json
import threading
from collections.abc import AsyncIterator
from contextlib import closing
from queue import SimpleQueue
from typing import Any, cast

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server

from memorygraph.errors import BackendError


class Session:
    """Answers one request at a time, in a thread and an event loop of its own."""

    def __init__(self, server: Server[Any], handshake: object = None) -> None:
        """Before 2026-07-28, a session begins with an `initialize`."""
        self._pipes = _Pipes()
        threading.Thread(target=anyio.run, args=[self._serve, server], daemon=True).start()
        if handshake:
            self.answer(handshake)

    def answer(self, request: object) -> str:
        """Give the line that answers a request."""
        self._pipes.requests.put(json.dumps(request))
        if (line := self._pipes.answers.get()) is None:
            self._pipes.answers.put(None)
            raise BackendError("The MCP session has ended. Restart your client.")
        return line

    def close(self) -> None:
        self._pipes.requests.put(None)

    async def _serve(self, server: Server[Any]) -> None:
        as_file = cast("anyio.AsyncFile[str]", self._pipes)
        try:
            async with stdio_server(as_file, as_file) as (reader, writer):
                await server.run(reader, writer, server.create_initialization_options())
        finally:
            self._pipes.answers.put(None)


class _Pipes:
    """Stands in for both standard streams. In either queue, None marks the end."""

    def __init__(self) -> None:
        self.requests: SimpleQueue[str | None] = SimpleQueue()
        self.answers: SimpleQueue[str | None] = SimpleQueue()

    async def __aiter__(self) -> AsyncIterator[str]:
        # Between two requests the loop has nothing to do, so it may be blocked.
        while line := self.requests.get():
            self._answered = anyio.Event()
            yield line
            await self._answered.wait()

    async def write(self, line: str) -> None:
        self.answers.put(line)
        self._answered.set()

    async def flush(self) -> None:
        """Nothing is buffered."""


def exchange(server: Server[Any], request: object, handshake: object = None) -> str:
    """Answer one request in a new session."""
    with closing(Session(server, handshake)) as session:
        return session.answer(request)
