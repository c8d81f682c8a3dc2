"""Has the SDK answer one request that a window's stdio process has passed on.

Nothing is kept between requests, so any daemon can answer the next one.
"""

import json
from collections.abc import AsyncIterator
from typing import Any, cast

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server


class _Pipes:
    """Stands in for both standard streams: gives the SDK each line, and waits for its answer."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._answered = anyio.Event()
        self.last_answer = ""

    async def __aiter__(self) -> AsyncIterator[str]:
        for line in self._lines:
            self._answered = anyio.Event()
            yield line
            await self._answered.wait()

    async def write(self, line: str) -> None:
        self.last_answer = line
        self._answered.set()

    async def flush(self) -> None:
        """Nothing is buffered."""


def exchange(server: Server[Any], request: object, handshake: object = None) -> str:
    """Give the line that answers a request. Before 2026-07-28, one needs its `initialize`."""
    lines = [json.dumps(message) for message in (handshake, request) if message]

    async def run() -> str:
        pipes = _Pipes(lines)
        as_file = cast("anyio.AsyncFile[str]", pipes)
        async with stdio_server(as_file, as_file) as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())
        return pipes.last_answer

    return anyio.run(run)
