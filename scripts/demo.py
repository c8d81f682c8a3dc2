"""Shows the product on a temporary store: recall, a causal chain, time travel, Git history."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from mcp import Client, StdioServerParameters
from rich.console import Console

from scripts import demo_history

console = Console(highlight=False, markup=False)


async def story(client: Client) -> None:
    async def call(tool: str, **arguments: object) -> str:
        (block,) = (await client.call_tool(tool, arguments)).content
        return str(getattr(block, "text", ""))

    async def store(kind: str, title: str, content: str, since: str, **more: object) -> str:
        console.print(f"store_memory  {since}  {kind}: {title}", style="dim")
        memory = {"type": kind, "title": title, "content": content, "valid_from": since}
        reply = await call("store_memory", **memory, **more, context={"project_path": "shop"})
        return reply.split("ID: ")[1].split()[0]

    async def recall(heading: str, **arguments: object) -> None:
        console.rule(heading)
        console.print(f"recall_memories {arguments}\n", style="bold cyan")
        console.print(await call("recall_memories", **arguments), soft_wrap=True)

    await store("decision", "Orders live in PostgreSQL", "They need transactions.", "2025-01-10")
    retry = await store(
        "solution", "Retry logic for payments", "Call the gateway up to five times.", "2025-02-01"
    )
    leak = await store("problem", "Memory leak in workers", "Sockets stay open.", "2025-04-15")
    cause = {"from_memory_id": retry, "to_memory_id": leak, "valid_from": "2025-04-15"}
    await call("create_relationship", relationship_type="CAUSES", **cause)
    await store(
        "solution",
        "Connection pooling",
        "Share ten connections between all threads.",
        "2025-06-01",
        links=[{"type": "SOLVES", "to": leak}],
        supersedes=retry,
    )
    await recall("Recall", query="where do we keep orders?")
    await recall("A causal chain", query="What happened with the retry logic?")
    await recall("Time travel", query="What happened with the retry logic?", as_of="2025-03-01")


async def main() -> None:
    with TemporaryDirectory() as home:
        # None of the user's own stores and servers takes part.
        env = {k: v for k, v in os.environ.items() if not k.startswith(("MEMORY", "LADYBUGDB"))}
        env |= {k: v for k, v in os.environ.items() if k.startswith("MEMORY_EMBEDDING")}
        env["MEMORYGRAPH_HOME"] = home
        server = StdioServerParameters(command=sys.executable, args=["-m", "memorygraph"], env=env)
        try:
            async with Client(server) as client:
                await story(client)
            demo_history.show(console, Path(home, "shop"), env)
        finally:
            subprocess.run([server.command, *server.args, "stop"], env=env, capture_output=True)


if __name__ == "__main__":
    asyncio.run(main())
