"""Fifty clients of five tenants on one `memorygraph serve`."""

import asyncio
import random
import statistics
import subprocess
import time

import httpx2

from scripts.bench.data import Corpus, Json, as_memory
from scripts.bench.measure import fresh
from scripts.bench.systems import Ours
from scripts.servers import free_port

TENANTS, CLIENTS, CALLS = 5, 50, 40


async def run(corpus: Corpus) -> Json:
    """Each client stores or recalls, half and half, without pausing."""
    system, port = Ours(fresh(Ours, "load").home), free_port()
    system.env["MEMORY_MULTI_TENANT_MODE"] = "true"
    keys = [
        system.cli("keys", "create", "--tenant", f"t{n}", "--user", "u").strip()
        for n in range(TENANTS)
    ]
    written: list[set[str]] = [set() for _ in keys]
    seen: list[set[str]] = [set() for _ in keys]
    times, errors = [], 0

    def connect(tenant: int) -> httpx2.AsyncClient:
        base = f"http://127.0.0.1:{port}/api/v1"
        return httpx2.AsyncClient(base_url=base, headers={"X-API-Key": keys[tenant]}, timeout=60)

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

    command = [*system.command(), "serve", "--port", str(port)]
    with subprocess.Popen(command, env=system.env, stderr=subprocess.PIPE) as server:
        try:
            server.stderr.readline()
            clients = [connect(number % TENANTS) for number in range(CLIENTS)]
            began = time.perf_counter()
            await asyncio.gather(*(work(number, http) for number, http in enumerate(clients)))
            seconds, lost = time.perf_counter() - began, 0
            for tenant, http in enumerate(clients[:TENANTS]):
                listed = (await http.get("/memories", params={"limit": 1000})).json()["memories"]
                seen[tenant].update(memory["id"] for memory in listed)
                lost += len(written[tenant] - {memory["id"] for memory in listed})
            await asyncio.gather(*(http.aclose() for http in clients))
        finally:
            server.terminate()
    system.stop()
    return {
        "Requests": f"{len(times):,}",
        "Requests a second": f"{len(times) / seconds:.0f}",
        "Median, ms": f"{statistics.median(times):.0f}",
        "p95, ms": f"{statistics.quantiles(times, n=20)[-1]:.0f}",
        "Errors": str(errors),
        "Lost": str(lost),
        "Leaked": str(sum(len(found - own) for found, own in zip(seen, written, strict=True))),
    }
