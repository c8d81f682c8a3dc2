"""The other memory servers, each installed in an environment of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import huggingface_hub

from scripts.bench.data import Json, as_memory
from scripts.bench.systems import MODEL, WORK, System

# The name under which the fastembed library knows our model.
FASTEMBED_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


class Original(System):
    name = "memorygraphMCP 0.12.4"

    def command(self) -> list[str]:
        return [installed("original", "memorygraphMCP==0.12.4", "mcp<2", "httpx") + "/memorygraph"]

    def memory(self, document: Json) -> Json:
        memory = as_memory(document)
        return memory | {"title": memory["title"][:200]}

    async def link(self, source: str, kind: str, target: str, **more: str) -> None:
        await super().link(source, kind, target)


class MemoryService(System):
    name = "mcp-memory-service 12.4.0, hybrid"
    has_links = False

    def command(self) -> list[str]:
        programs = installed("memory-service", "mcp-memory-service[sqlite]==12.4.0", "tokenizers<1")
        _copy_model(self.home / ".cache/mcp_memory/onnx_models/all-MiniLM-L6-v2/onnx")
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


class BasicMemory(System):
    name = "basic-memory 0.24.1, hybrid"
    has_links = False

    def command(self) -> list[str]:
        settings = {
            "SEMANTIC_SEARCH_ENABLED": "true",
            "SEMANTIC_EMBEDDING_MODEL": FASTEMBED_MODEL,
            "SEMANTIC_EMBEDDING_CACHE_DIR": _fastembed_cache(),
            # Its usual cutoff is meant for another model, and costs it recall with this one.
            "SEMANTIC_MIN_SIMILARITY": "0",
            "AUTO_UPDATE": "false",
            "NO_PROMOS": "1",
            "FORCE_LOCAL": "true",
            "EXPLICIT_ROUTING": "true",
        }
        self.env |= {f"BASIC_MEMORY_{name}": value for name, value in settings.items()}
        self.env |= {"FASTMCP_CHECK_FOR_UPDATES": "off", "HF_HUB_OFFLINE": "1"}
        return [installed("basic-memory", "basic-memory==0.24.1") + "/basic-memory", "mcp"]

    async def fill(self, documents: list[Json]) -> None:
        """It reads files many times faster than it takes calls."""
        (folder := self.home / "basic-memory").mkdir()
        for number, document in enumerate(documents):
            memory, name = as_memory(document), f"document-{number}"
            front = f"title: {json.dumps(memory['title'])}\npermalink: {name}"
            (folder / f"{name}.md").write_text(f"---\n{front}\n---\n\n{memory['content']}\n")
            self.ids[document["id"]] = name
        subprocess.run(
            [self.command()[0], "reindex"], env=self.env, capture_output=True, check=True
        )

    async def store(self, document: Json) -> None:
        memory = as_memory(document)
        title = f"{memory['title'][:100]} {document['id']}"
        name = self.ids[document["id"]] = f"document-{len(self.ids)}"
        content = f"---\npermalink: {name}\n---\n\n{memory['content']}"
        await self.call("write_note", title=title, content=content, directory="new")

    async def recall(self, query: str) -> str:
        return await self.call("search_notes", query=query, page_size=10)

    def ranking(self, reply: str) -> list[str]:
        return list(dict.fromkeys(re.findall(r"\bdocument-\d+", reply)))


class Mem0(System):
    name = "mem0 2.2.1, vectors only"
    has_links = False

    def command(self) -> list[str]:
        self.env |= {"MEM0_TELEMETRY": "False", "HF_HUB_OFFLINE": "1"}
        self.env["FASTEMBED_CACHE_PATH"] = _fastembed_cache()
        programs = installed("mem0", "mem0ai==2.2.1", "fastembed", "mcp<2")
        return [
            f"{programs}/python",
            "-P",
            str(Path(__file__).with_name("mem0_server.py")),
            FASTEMBED_MODEL,
        ]

    def ranking(self, reply: str) -> list[str]:
        return [hit["id"] for hit in json.loads(reply)["results"]]


def _fastembed_cache() -> str:
    _copy_model(
        WORK / "fastembed/fast-all-MiniLM-L6-v2",
        "config.json",
        "tokenizer_config.json",
        "special_tokens_map.json",
    )
    return str(WORK / "fastembed")


def _copy_model(folder: Path, *more: str) -> None:
    """Put the model, at full precision, where a peer looks for it."""
    if not folder.exists():
        folder.mkdir(parents=True)
        for file in ("onnx/model.onnx", "tokenizer.json", *more):
            shutil.copy(
                huggingface_hub.hf_hub_download(MODEL, file, cache_dir=WORK / "hub/hub"), folder
            )


def installed(name: str, *packages: str) -> str:
    """Give a peer an environment of its own. PEER_PYTHON names another Python for it."""
    folder = WORK / "peers" / name
    if not (folder / "ready").exists():
        subprocess.run(
            [os.environ.get("PEER_PYTHON", sys.executable), "-m", "venv", folder], check=True
        )
        subprocess.run([folder / "bin/python", "-m", "pip", "install", "-q", *packages], check=True)
        (folder / "ready").touch()
    return str(folder / "bin")
