"""mem0 is a library. This serves it on stdio, in its own environment and without an LLM."""

import json
import sys
from pathlib import Path

from mcp.server.fastmcp import FastMCP
from mem0 import Memory

server = FastMCP("mem0", log_level="ERROR")
store = {"path": str(Path.home() / "qdrant"), "embedding_model_dims": 384, "on_disk": True}
memory = Memory.from_config(
    {
        "embedder": {"provider": "fastembed", "config": {"model": sys.argv[1]}},
        "vector_store": {"provider": "qdrant", "config": store},
        "llm": {"provider": "openai", "config": {"api_key": "unused"}},
    }
)


@server.tool()
def store_memory(title: str, content: str) -> str:
    text = content if content.startswith(title) else f"{title}\n{content}"
    return f"ID: {memory.add(text, user_id='bench', infer=False)['results'][0]['id']}"


@server.tool()
def recall_memories(query: str, limit: int) -> str:
    return json.dumps(memory.search(query, top_k=limit, filters={"user_id": "bench"}))


server.run()
