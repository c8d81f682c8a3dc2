"""How to install, start, fill and ask each system, over MCP stdio in a scratch home."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from scripts.bench.data import Json, as_memory

WORK = Path(".bench").resolve()
MODEL = "Xenova/all-MiniLM-L6-v2"


class System:
    """A memory server. By default it has the tools of memorygraphMCP."""

    name = ""
    has_links = True

    def __init__(self, home: Path) -> None:
        self.home = home
        self.env = os.environ | {"HOME": str(home), "HF_HOME": str(WORK / "hub")}
        self.env |= {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)
        self.env.pop("MEMORYGRAPH_HOME", None)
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

    async def store(self, document: Json) -> None:
        reply = await self.call("store_memory", **self.memory(document))
        self.ids[document["id"]] = reply.split("ID: ")[1].split()[0]

    def memory(self, document: Json) -> Json:
        return as_memory(document)

    async def link(self, source: str, kind: str, target: str) -> None:
        ends = {"from_memory_id": self.ids[source], "to_memory_id": self.ids[target]}
        await self.call("create_relationship", relationship_type=kind, **ends)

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


class Original(System):
    name = "memorygraphMCP 0.12.4"

    def command(self) -> list[str]:
        return [_installed("original", "memorygraphMCP==0.12.4", "mcp<2", "httpx") + "/memorygraph"]

    def memory(self, document: Json) -> Json:
        memory = as_memory(document)
        return memory | {"title": memory["title"][:200]}


class MemoryService(System):
    name = "mcp-memory-service 12.4.0, hybrid"
    has_links = False

    def command(self) -> list[str]:
        import huggingface_hub

        programs = _installed(
            "memory-service", "mcp-memory-service[sqlite]==12.4.0", "tokenizers<1"
        )
        folder = self.home / ".cache/mcp_memory/onnx_models/all-MiniLM-L6-v2/onnx"
        if not folder.exists():
            folder.mkdir(parents=True)
            for file in ("onnx/model.onnx", "tokenizer.json"):
                shutil.copy(
                    huggingface_hub.hf_hub_download(MODEL, file, cache_dir=WORK / "hub/hub"), folder
                )
        off = ("SEMANTIC_DEDUP", "MDNS", "BACKUP", "QUALITY_SYSTEM")
        self.env |= {f"MCP_{feature}_ENABLED": "false" for feature in off} | {
            "HF_HUB_OFFLINE": "1",
            "MCP_MEMORY_STORAGE_BACKEND": "sqlite_vec",
            "MCP_MEMORY_USE_ONNX": "1",
            "MCP_MEMORY_ONNX_ALLOW_DOWNLOAD": "0",
            "MCP_MEMORY_ALLOW_HASH_EMBEDDINGS": "0",
        }
        return [f"{programs}/memory", "server"]

    async def store(self, document: Json) -> None:
        text = f"{document['title']}\n{document['text']}".strip()
        # It refuses an exact duplicate, which then counts as not found.
        result = await self.client.call_tool("memory_store", {"content": text})
        if not result.is_error and (found := re.search(r"[0-9a-f]{64}", str(result.content))):
            self.ids[document["id"]] = found[0]

    async def recall(self, query: str) -> str:
        return await self.call("memory_search", query=query, limit=10, mode="hybrid")

    def ranking(self, reply: str) -> list[str]:
        return list(dict.fromkeys(re.findall(r"Hash: ([0-9a-f]{64})", reply)))


class ReferenceServer(System):
    name = "server-memory 2026.8.31"
    has_links = False

    def command(self) -> list[str]:
        package = "@modelcontextprotocol/server-memory"
        script = WORK / "peers/reference/node_modules" / package / "dist/index.js"
        if not script.exists():
            prefix = str(WORK / "peers/reference")
            subprocess.run(
                ["npm", "install", "--silent", "--prefix", prefix, f"{package}@2026.8.31"],
                check=True,
            )
        self.env["MEMORY_FILE_PATH"] = str(self.home / "memory.jsonl")
        return ["node", str(script)]

    async def store(self, document: Json) -> None:
        self.ids[document["id"]] = name = document["id"]
        facts = [document["title"], document["text"]]
        await self.call(
            "create_entities",
            entities=[{"name": name, "entityType": "note", "observations": facts}],
        )

    async def recall(self, query: str) -> str:
        return await self.call("search_nodes", query=query)

    def ranking(self, reply: str) -> list[str]:
        return [entity["name"] for entity in json.loads(reply)["entities"]]


SYSTEMS: dict[str, type[System]] = {
    "ours": Ours,
    "keywords": OursByKeywords,
    "memory-service": MemoryService,
    "original": Original,
    "reference": ReferenceServer,
}


def _installed(name: str, *packages: str) -> str:
    """Give a peer an environment of its own. PEER_PYTHON names another Python for it."""
    folder = WORK / "peers" / name
    if not (folder / "ready").exists():
        subprocess.run(
            [os.environ.get("PEER_PYTHON", sys.executable), "-m", "venv", folder], check=True
        )
        subprocess.run([folder / "bin/python", "-m", "pip", "install", "-q", *packages], check=True)
        (folder / "ready").touch()
    return str(folder / "bin")
