"""Fifty clients of five tenants on one `memorygraph serve`."""

import asyncio
import random
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import httpx2

from scripts.bench.data import Corpus, Json, as_memory
from scripts.bench.measure import fresh
from scripts.bench.systems import Ours
from scripts.servers import free_port

TENANTS, CLIENTS, CALLS = 5, 50, 40


@contextmanager
def serving(system: Ours) -> Iterator[Callable[[str], httpx2.AsyncClient]]:
    """Run `serve`, and give a function that makes a client for a key."""
    port = free_port()

    def connect(key: str) -> httpx2.AsyncClient:
        base, limits = f"http://127.0.0.1:{port}/api/v1", httpx2.Limits(max_connections=None)
        return httpx2.AsyncClient(
            base_url=base, headers={"X-API-Key": key}, timeout=60, limits=limits
        )

    command = [*system.command(), "serve", "--port", str(port)]
    with subprocess.Popen(command, env=system.env, stderr=subprocess.PIPE) as server:
        try:
            server.stderr.readline()
            yield connect
        finally:
            server.terminate()


async def run(corpus: Corpus) -> Json:
    found = await measure(Ours, corpus)
    return {
        "Requests": f"{len(found['times']):,}",
        "Requests a second": f"{found['rate']:.0f}",
        "Median, ms": f"{statistics.median(found['times']):.0f}",
        "p95, ms": f"{statistics.quantiles(found['times'], n=20)[-1]:.0f}",
        **{name.capitalize(): str(found[name]) for name in ("errors", "lost", "leaked")},
    }


async def measure(kind: type[Ours], corpus: Corpus) -> Json:
    """Each client stores or recalls, half and half, without pausing."""
    system = kind(fresh(kind, "load").home)
    system.env["MEMORY_MULTI_TENANT_MODE"] = "true"
    keys = [
        system.cli("keys", "create", "--tenant", f"t{n}", "--user", "u").strip()
        for n in range(TENANTS)
    ]
    written: list[set[str]] = [set() for _ in keys]
    seen: list[set[str]] = [set() for _ in keys]
    times, errors = [], 0

    async def work(number: int, http: httpx2.AsyncClient) -> None:
        nonlocal errors
        chance, tenant = random.Random(number), number % TENANTS
        for call in range(CALLS):
            began = time.perf_counter()
            if call % 2:
                asked = {"query": chance.choice(corpus.queries)["text"], "limit": 10}
                answer = await http.get("/memories/recall", params=asked)
                seen[tenant].update(m["id"] for m in answer.json().get("memories", []))
            else:
                answer = await http.post(
                    "/memories", json=as_memory(chance.choice(corpus.documents))
                )
                written[tenant].add(answer.json().get("id"))
            times.append(1000 * (time.perf_counter() - began))
            errors += not answer.is_success

    with serving(system) as connect:
        clients = [connect(keys[number % TENANTS]) for number in range(CLIENTS)]
        began = time.perf_counter()
        await asyncio.gather(*(work(number, http) for number, http in enumerate(clients)))
        seconds, lost = time.perf_counter() - began, 0
        for tenant, http in enumerate(clients[:TENANTS]):
            listed = (await http.get("/memories", params={"limit": 1000})).json()["memories"]
            seen[tenant].update(memory["id"] for memory in listed)
            lost += len(written[tenant] - {memory["id"] for memory in listed})
        await asyncio.gather(*(http.aclose() for http in clients))
    system.stop()
    leaked = sum(len(found - own) for found, own in zip(seen, written, strict=True))
    counts = {"errors": errors, "lost": lost, "leaked": leaked}
    return {"times": times, "rate": len(times) / seconds, **counts}
