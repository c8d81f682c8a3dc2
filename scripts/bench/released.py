"""Compares the core with that of release 1.0.0, installed from this repository's history."""

import asyncio
import json
import random
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from itertools import product
from pathlib import Path

import httpx2
import psutil

from scripts import servers
from scripts.bench import load
from scripts.bench.data import Corpus, Json, as_memory
from scripts.bench.measure import LINK_TYPES, LINKS, SAMPLE, fresh, new_reports, timed
from scripts.bench.peers import installed
from scripts.bench.systems import WORK, Ours

COMMIT = "377ab03"
ROOT = Path(__file__).parent.parent.parent
STREAMS = 200


class Released(Ours):
    name = "MemoryGraph 1.0.0"

    def command(self) -> list[str]:
        commit = subprocess.check_output(["git", "rev-parse", COMMIT], cwd=ROOT, text=True).strip()
        package = f"memorygraph[falkordb] @ git+file://localhost{ROOT}@{commit}"
        return [installed("released", package) + "/memorygraph"]


async def run(corpus: Corpus) -> Json:
    """Give, for each measure, our figure, the one to compare it with, and what that one is."""
    systems = [fresh(kind, "core") for kind in (Ours, Released)]
    try:
        rows = _start(systems[0])
        for system in systems:
            system.cli("import", str(_export(corpus, system.home)))
        rows |= await _calls(systems, corpus)
        rows |= await _neighbours(systems[0], corpus)
    finally:
        for system in systems:
            system.stop()
    rates = [(await load.measure(kind, corpus))["rate"] for kind in (Ours, Released)]
    return rows | {"Load test, requests a second": [*rates, "1.0.0"]}


async def on_falkordb(corpus: Corpus) -> Json:
    server, rates = servers.Falkor(WORK / "falkordb-load"), []
    try:
        for kind in (Ours, Released):
            graph = {"MEMORY_FALKORDB_GRAPH": f"load{time.time_ns()}"}
            rates.append((await load.measure(kind, corpus, server.variables() | graph))["rate"])
    finally:
        server.stop()
    return {"Load test on FalkorDB, requests a second": [*rates, "1.0.0"]}


def _export(corpus: Corpus, folder: Path) -> Path:
    chance, count = random.Random(0), len(corpus.documents)
    memories = [as_memory(report) | {"id": f"m{n}"} for n, report in enumerate(corpus.documents)]
    pairs = (sorted(chance.sample(range(count), 2)) for _ in range(LINKS))
    links = [
        {"from_memory_id": f"m{b}", "to_memory_id": f"m{a}", "type": chance.choice(LINK_TYPES)}
        for a, b in pairs
    ]
    file = folder / "export.json"
    file.write_text(
        json.dumps({"format_version": "2.0", "memories": memories, "relationships": links})
    )
    return file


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


async def _calls(systems: list[Ours], corpus: Corpus) -> Json:
    """Time both in turns of ten calls, so that a slow spell of the machine hits them alike."""
    times: dict[str, list[list[float]]] = defaultdict(lambda: [[], []])
    queries, new = [query["text"] for query in corpus.queries], new_reports(corpus, SAMPLE)
    async with AsyncExitStack() as running:
        for system in systems:
            await running.enter_async_context(system.running())
            await system.recall("warm")
        for system in systems:
            await system.settle()
            await asyncio.to_thread(system.cli, "backup")
            await timed(map(system.recall, queries[-5:]))
        turns = list(product(range(0, SAMPLE, 10), enumerate(systems)))
        for at, (n, system) in turns:
            times["Recall"][n] += await timed(map(system.recall, queries[at : at + 10]))
        for at, (n, system) in turns:
            times["Store"][n] += await timed(map(system.store, new[at : at + 10]))
            await asyncio.sleep(0.3)
    return {f"{name}, ms": [*map(statistics.median, both), "1.0.0"] for name, both in times.items()}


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
