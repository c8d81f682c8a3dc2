"""Compares today's speed with that of an earlier commit, installed from this repository."""

import asyncio
import statistics
import subprocess
from collections import defaultdict
from contextlib import AsyncExitStack
from itertools import product
from pathlib import Path

from scripts import pages
from scripts.bench import load
from scripts.bench.data import Corpus, Json
from scripts.bench.measure import SAMPLE, fresh, linked_export, new_reports, timed
from scripts.bench.peers import installed
from scripts.bench.systems import Ours

ROOT = Path(__file__).parent.parent.parent


async def table(revision: str, corpus: Corpus) -> str:
    commit = subprocess.check_output(["git", "rev-parse", revision], cwd=ROOT, text=True).strip()

    class Earlier(Ours):
        def command(self) -> list[str]:
            package = f"memorygraph @ git+file://localhost{ROOT}@{commit}"
            return [installed(f"earlier-{commit[:7]}", package) + "/memorygraph"]

    systems = [fresh(kind, "against") for kind in (Ours, Earlier)]
    try:
        for system in systems:
            system.cli("import", str(linked_export(corpus, system.home)))
        figures = await _calls(systems, corpus)
    finally:
        for system in systems:
            system.stop()
    figures["Load test, requests a second"] = [
        (await load.measure(kind, corpus))["rate"] for kind in (Ours, Earlier)
    ]
    rows = [[name, f"{a:.1f}", f"{b:.1f}", f"{a / b:.2f}"] for name, (a, b) in figures.items()]
    return pages.table(["Measure", "Now", revision, "Ratio"], rows)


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
        figures = {"Memory, MB": [system.megabytes() for system in systems]}
    for name, both in times.items():
        figures[f"{name}, median ms"] = list(map(statistics.median, both))
        figures[f"{name}, mean ms"] = list(map(statistics.fmean, both))
    return figures
