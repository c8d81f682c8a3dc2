"""How to start, fill and ask a system, over MCP stdio in a scratch home, and ours as one."""

import asyncio
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from scripts.bench.data import Json, as_memory, as_recall

WORK = Path(".bench").resolve()
MODEL = "Xenova/all-MiniLM-L6-v2"


class System:
    """A memory server. By default it has the tools of memorygraphMCP."""

    name = ""
    has_links = True
    # Whether it can answer as of a time. One that cannot is given only what was there by then.
    has_time = False

    def __init__(self, home: Path) -> None:
        self.home = home
        self.env = os.environ | {"HOME": str(home), "HF_HOME": str(WORK / "hub")}
        self.env |= {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
        for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONPATH", "MEMORYGRAPH_HOME"):
            self.env.pop(name, None)
        self.ids: dict[str, str] = {}
        self.start_seconds = 0.0

    def command(self) -> list[str]:
        """Install the system if need be, and give the command that serves it."""
        raise NotImplementedError

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        program, *arguments = self.command()
        server = StdioServerParameters(command=program, args=arguments, env=self.env, cwd=self.home)
        with (self.home / "stderr.log").open("a") as log:
            began = time.perf_counter()
            async with Client(stdio_client(server, log), mode="legacy") as self.client:
                self.start_seconds = time.perf_counter() - began
                yield

    async def call(self, tool: str, **arguments: object) -> str:
        result = await self.client.call_tool(tool, arguments)
        text = "".join(getattr(block, "text", "") for block in result.content)
        if result.is_error:
            raise RuntimeError(f"{self.name}: {tool}: {text}")
        return text

    async def fill(self, documents: list[Json]) -> None:
        """Store a whole corpus, in a system that is not running."""
        async with self.running():
            for document in documents:
                await self.store(document)

    async def store(self, document: Json) -> None:
        reply = await self.call("store_memory", **self.memory(document))
        self.ids[document["id"]] = reply.split("ID: ")[1].split()[0]

    def memory(self, document: Json) -> Json:
        return as_memory(document)

    async def link(self, source: str, kind: str, target: str, **more: str) -> None:
        ends = {"from_memory_id": self.ids[source], "to_memory_id": self.ids[target]}
        await self.call("create_relationship", relationship_type=kind, **ends, **more)

    async def ask(self, query: Json) -> str:
        """Put a query of an evaluation set, with as much of it as the system can take."""
        return await self.recall(query["text"])

    async def recall(self, query: str) -> str:
        return await self.call("recall_memories", query=query, limit=10)

    def ranking(self, reply: str) -> list[str]:
        """The stored ids of a reply's hits, in order."""
        return re.findall(r"^\*\*\d+\. .*\(ID: (\S+)\)$", reply, re.MULTILINE)

    async def settle(self) -> None:
        """Wait until nothing is left to do in the background."""

    def megabytes(self) -> float:
        """The resident memory of the processes that hold the store."""
        own = (
            p for p in psutil.Process().children(True) if p.environ().get("HOME") == str(self.home)
        )
        return sum(process.memory_info().rss for process in own) / 2**20

    def stop(self) -> None:
        """End whatever outlives the server."""


class Ours(System):
    name = "MemoryGraph"
    has_time = True

    async def ask(self, query: Json) -> str:
        return await self.call("recall_memories", **as_recall(query))

    def command(self) -> list[str]:
        return [str(Path(sys.executable).with_name("memorygraph"))]

    def cli(self, *arguments: str) -> str:
        command = [*self.command(), *arguments]
        return subprocess.run(
            command, env=self.env, capture_output=True, check=True
        ).stdout.decode()

    def health(self) -> Json:
        return dict(json.loads(self.cli("--health-json", "--health-timeout", "600")))

    async def settle(self) -> None:
        while (health := await asyncio.to_thread(self.health))["pending_embeddings"]:
            if health["embeddings"].startswith("unavailable"):
                raise RuntimeError(health["embeddings"])
            await asyncio.sleep(max(1, health["pending_embeddings"] / 200))
        await asyncio.sleep(3)

    def megabytes(self) -> float:
        return float(psutil.Process(self.health()["daemon_pid"]).memory_info().rss / 2**20)

    def stop(self) -> None:
        self.cli("stop")


class OursByKeywords(Ours):
    name = "MemoryGraph, embeddings off"

    def command(self) -> list[str]:
        self.env["MEMORY_EMBEDDINGS"] = "off"
        return super().command()
