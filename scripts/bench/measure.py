"""The measurements that go through a running server."""

import asyncio
import json
import random
import shutil
import statistics
import time
from collections import defaultdict
from collections.abc import Awaitable, Iterable, Sequence
from contextlib import AsyncExitStack
from datetime import datetime
from itertools import product
from pathlib import Path

from scripts.bench import data
from scripts.bench.data import Corpus, Json
from scripts.bench.systems import WORK, System

LINKS = 500
LINK_TYPES = ("SOLVES", "CAUSES", "RELATED_TO", "SIMILAR_TO", "DEPENDS_ON")
SAMPLE = 100


def fresh(kind: type[System], name: str) -> System:
    home = WORK / "homes" / f"{kind.__name__}-{name}"
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir(parents=True)
    return kind(home)


async def timed(calls: Iterable[Awaitable[object]]) -> list[float]:
    """Await one call after another, and give the milliseconds of each."""
    times = []
    for call in calls:
        began = time.perf_counter()
        await call
        times.append(1000 * (time.perf_counter() - began))
    return times


async def quality(kind: type[System], corpus: Corpus) -> Json:
    """Store a corpus and ask its queries."""
    system = fresh(kind, corpus.name)
    result: Json = {"scores": []}
    try:
        queries, later = corpus.queries, []
        if corpus.is_history and not system.has_time:
            queries = sorted(queries, key=_time)
            later = sorted(
                (d for d in corpus.documents if _time(d) >= _time(queries[0])), key=_time
            )
        held_back = {document["id"] for document in later}
        await system.fill([d for d in corpus.documents if d["id"] not in held_back])
        async with system.running():
            for document, link_type, target in corpus.links() if system.has_links else ():
                if document["id"] in system.ids and target in system.ids:
                    since = {"valid_from": document["time"]} if corpus.is_history else {}
                    await system.link(document["id"], link_type, target, **since)
            await system.settle()
            for query in queries:
                while later and _time(later[0]) < _time(query):
                    await system.store(later.pop(0))
                reply = await system.ask(query)
                documents = {stored: key for key, stored in reversed(system.ids.items())}
                ranked = [documents[stored] for stored in system.ranking(reply)]
                result["scores"].append(data.scores(ranked, query["relevant"]))
            (system.home / "ids.json").write_text(json.dumps(documents))
    finally:
        system.stop()
    return result


def _time(record: Json) -> datetime:
    return datetime.fromisoformat(record["time"])


async def with_links(kind: type[System], corpus: Corpus) -> None:
    """Make the store of reports and links that the timed parts take copies of."""
    system, chance = fresh(kind, f"{corpus.name}-linked"), random.Random(0)
    try:
        await system.fill(corpus.documents)
        async with system.running():
            for _ in range(LINKS if system.has_links else 0):
                earlier, later = sorted(chance.sample(sorted(set(system.ids)), 2))
                await system.link(later, chance.choice(LINK_TYPES), earlier)
            await system.settle()
    except BaseException:
        system.stop()
        shutil.rmtree(system.home)
        raise
    system.stop()


def copy_of(kind: type[System], source: str, name: str) -> System:
    system, home = fresh(kind, name), WORK / "homes" / f"{kind.__name__}-{source}"
    shutil.copytree(home, system.home, dirs_exist_ok=True, ignore=shutil.ignore_patterns("run"))
    return system


def new_reports(corpus: Corpus, count: int) -> list[Json]:
    return [m | {"text": m["content"]} for m in data.synthetic(corpus.documents, count)]


def linked_export(corpus: Corpus, folder: Path) -> Path:
    chance, count = random.Random(0), len(corpus.documents)
    memories = [
        data.as_memory(report) | {"id": f"m{n}"} for n, report in enumerate(corpus.documents)
    ]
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


async def speed(kinds: Sequence[type[System]], corpus: Corpus) -> Json:
    """Time the systems in turns of ten calls, so that a slow spell of the machine hits them all."""
    linked = f"{corpus.name}-linked"
    for kind in kinds:
        if not (WORK / "homes" / f"{kind.__name__}-{linked}").exists():
            await with_links(kind, corpus)
    systems = [copy_of(kind, linked, "timed") for kind in kinds]
    times: Json = {system.name: defaultdict(list) for system in systems}
    result: Json = {}
    queries, new = [query["text"] for query in corpus.queries], new_reports(corpus, SAMPLE)
    try:
        async with AsyncExitStack() as running:
            for system in systems:
                await running.enter_async_context(system.running())
                await system.settle()
                replies = [await system.recall(query) for query in queries[-9:]]
                times[system.name]["reply"] = list(map(len, replies))
            for at, system in product(range(0, SAMPLE, 10), systems):
                # A search that takes seconds is timed on fewer queries.
                is_slow = statistics.median(times[system.name]["recall"] or [0]) > 500
                times[system.name]["recall"] += await timed(
                    map(system.recall, queries[at : at + (2 if is_slow else 10)])
                )
            for at, system in product(range(0, SAMPLE, 10), systems):
                times[system.name]["store"] += await timed(map(system.store, new[at : at + 10]))
                await asyncio.sleep(0.3)
            for system in systems:
                tools = (await system.client.list_tools()).tools
                listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
                size = len(json.dumps(listed, separators=(",", ":")))
                result[system.name] = {"tools": size, "megabytes": system.megabytes()}
        for _, system in product(range(7), systems):
            system.stop()
            async with system.running():
                times[system.name]["initialize"].append(system.start_seconds)
                await system.client.list_tools()
            system.stop()
    finally:
        for system in systems:
            system.stop()
    for name, measured in times.items():
        result[name] |= {part: statistics.median(values) for part, values in measured.items()}
        result[name]["recall_p95"] = statistics.quantiles(measured["recall"], n=20)[-1]
    return result
