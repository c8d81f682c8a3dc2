"""Times a window's start, and a small tenant's recall beside a busy one."""

import asyncio
import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager

import httpx2
import psutil

from scripts.bench import load
from scripts.bench.data import Corpus, Json, as_memory
from scripts.bench.measure import fresh, linked_export, timed
from scripts.bench.systems import Ours

STREAMS = 200


async def run(corpus: Corpus) -> Json:
    """Give, for each measure, our figure, the one to compare it with, and what that one is."""
    system = Ours(fresh(Ours, "promptness").home)
    try:
        rows = _start(system)
        system.cli("import", str(linked_export(corpus, system.home)))
        return rows | await _neighbours(system, corpus)
    finally:
        system.stop()


def _start(system: Ours) -> Json:
    """Time a window from its spawn to its list of tools, with no daemon, and weigh it."""
    bare, ours, megabytes = [], [], 0.0
    hello = {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "bench", "version": "1"},
    }
    for _ in range(7):
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", "import json, socket"], check=True)
        bare.append(1000 * (time.perf_counter() - began))
        began = time.perf_counter()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(system.command(), env=system.env, cwd=system.home, **pipes) as window:
            _send(window, {"id": 1, "method": "initialize", "params": hello})
            _send(window, {"method": "notifications/initialized"})
            _send(window, {"id": 2, "method": "tools/list"})
            ours.append(1000 * (time.perf_counter() - began))
            _send(
                window, {"id": 3, "method": "tools/call", "params": {"name": "get_recent_activity"}}
            )
            megabytes = psutil.Process(window.pid).memory_info().rss / 2**20
        system.stop()
    medians = statistics.median(ours), statistics.median(bare)
    return {
        "Spawn to `tools/list`, ms": [*medians, '`python -c "import json, socket"`'],
        "A window after a call, MB": [megabytes, 25, "the goal"],
    }


def _send(window: subprocess.Popen[bytes], message: Json) -> None:
    window.stdin.write(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")
    window.stdin.flush()
    if "id" in message:
        assert "result" in json.loads(window.stdout.readline())


async def _neighbours(system: Ours, corpus: Corpus) -> Json:
    """Time a small tenant's recall while the tenant that has all the reports is busy."""
    system.env["MEMORY_MULTI_TENANT_MODE"] = "true"
    system.cli("migrate-to-multitenant", "--tenant-id", "busy")
    keys = [
        system.cli("keys", "create", "--tenant", name, "--user", "u").strip()
        for name in ("busy", "small")
    ]
    words = sorted(
        {word for query in corpus.queries for word in query["text"].split() if word.isalpha()}
    )
    with load.serving(system) as connect:
        busy, small = map(connect, keys)

        async def recalls() -> float:
            asked = ({"query": query["text"], "limit": 10} for query in corpus.queries[:40])
            return statistics.median(
                await timed(small.get("/memories/recall", params=a) for a in asked)
            )

        for report in corpus.documents[:200]:
            await small.post("/memories", json=as_memory(report))
        await system.settle()
        quiet = await recalls()
        with _repeating(busy, {"terms": random.Random(0).sample(words, 100)}):
            beside_searches = await recalls()
        await asyncio.sleep(2)
        async with _streams(busy):
            beside_streams = await recalls()
    return {
        "Recall beside another tenant's 100-term searches, ms": [beside_searches, quiet, "quiet"],
        f"Recall beside {STREAMS} streams, ms": [beside_streams, quiet, "quiet"],
    }


@contextmanager
def _repeating(http: httpx2.AsyncClient, search: Json) -> Iterator[None]:
    async def keep_searching() -> None:
        while True:
            (await http.get("/memories", params=search)).raise_for_status()

    task = asyncio.create_task(keep_searching())
    yield
    if task.done():
        task.result()
    task.cancel()


@asynccontextmanager
async def _streams(http: httpx2.AsyncClient) -> AsyncIterator[None]:
    async with AsyncExitStack() as opened:
        for _ in range(STREAMS):
            (await opened.enter_async_context(http.stream("GET", "/changes"))).raise_for_status()
        yield
