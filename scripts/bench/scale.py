"""Makes large stores from the real reports, and times the server on them."""

import asyncio
import json
import random
import statistics
import time
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from memorygraph import settings
from memorygraph.client import connection
from memorygraph.client.client import Client
from memorygraph.models.pages import Page, in_turn, packed
from memorygraph.secrets.redaction import redacted
from scripts.bench import data
from scripts.bench.data import Corpus, Json
from scripts.bench.measure import LINK_TYPES, SAMPLE, fresh, new_reports, timed
from scripts.bench.systems import MODEL, WORK, Ours

# Of a large store, this many memories are embedded by the daemon itself.
EMBEDDED = 1000


async def _fill(system: Ours, corpus: Corpus, size: int) -> float:
    """Import this many memories with one link each, and tell how many came in a second."""
    file = system.home / "export.json"
    file.write_text(json.dumps(_export(corpus.documents, size)))
    # A store that does not know its model's weights yet would not believe the lent vectors.
    async with system.running():
        await system.recall("warm")
        await system.settle()
    system.stop()
    system.env["MEMORY_EMBEDDINGS"] = "off"
    began = time.perf_counter()
    system.cli("import", str(file))
    rate = size / (time.perf_counter() - began)
    _lend_vectors(system, corpus, size, size - EMBEDDED)
    # Otherwise the snapshot that follows an import would run beside the timed calls.
    system.cli("backup")
    system.stop()
    del system.env["MEMORY_EMBEDDINGS"]
    return rate


async def run(corpus: Corpus, size: int) -> Json:
    system = Ours(fresh(Ours, str(size)).home)
    queries = [query["text"] for query in corpus.queries[:SAMPLE]]
    try:
        result = {"size": size, "import_rate": await _fill(system, corpus, size)}
        async with system.running():
            await system.recall("warm")
            result["recall_embedding"] = statistics.median(
                await timed(map(system.recall, queries[:40]))
            )
            await system.settle()
            result["recall"] = statistics.median(await timed(map(system.recall, queries)))
            new = new_reports(corpus, 200)
            result["store"] = statistics.median(await timed(map(system.store, new)))
            result |= await _other_calls(system, queries[:20])
            result["megabytes"] = system.megabytes()
            result["file_megabytes"] = system.health()["database_size_bytes"] / 2**20
    finally:
        system.stop()
    return result


async def _other_calls(system: Ours, queries: list[str]) -> Json:
    ids = [f"m{number}" for number in range(len(queries))]
    calls = {
        "search": (system.call("search_memories", query=query) for query in queries),
        "edit": (
            system.call("update_memory", memory_id=key, content=query)
            for key, query in zip(ids, queries, strict=True)
        ),
        "delete": (system.call("delete_memory", memory_id=key) for key in ids),
    }
    result = {name: statistics.median(await timed(each)) for name, each in calls.items()}
    client = _client(system.home)
    briefings = (asyncio.to_thread(client.text, "briefing", {}) for _ in queries)
    result["briefing"] = statistics.median(await timed(briefings))
    words = ({"words": " ".join(query.split()[:2])} for query in queries)
    result["words"] = statistics.median(
        await timed(asyncio.to_thread(_explore, client, w) for w in words)
    )
    client.close()
    return result


def _explore(client: Client, selection: Json) -> None:
    """The calls with which the explorer shows a search."""
    client.call("list_memories", selection)
    client.call("count_memories", selection)


def _client(home: Path) -> Client:
    variables = {"MEMORYGRAPH_HOME": str(home / ".memorygraph"), "MEMORY_EMBEDDINGS": "off"}
    return Client(settings.load(variables))


def _lend_vectors(system: Ours, corpus: Corpus, size: int, count: int) -> None:
    """Give memories a blend of the vectors of the reports whose text and title they have.

    Computing them would take half an hour.
    """
    real, made = _client(WORK / "homes" / f"Ours-{corpus.name}"), _client(system.home)
    by_text, by_title = {}, {}
    asked = {"with_vectors": True}
    for page in in_turn(lambda at: Page(**real.call("export_page", asked | {"after": at}))):
        vectors = page.unpacked_vectors()
        for memory in page.records.memories:
            by_text[memory.content] = [(at, np.array(v)) for at, v in vectors[memory.id]]
            by_title[memory.title] = by_text[memory.content][0][1]
    connection.stop(real.settings.run_dir)

    def blended(memory: Json) -> list[tuple[float, str]]:
        tint = by_title[redacted(memory["title"]).strip()] / 2
        passages = by_text[redacted(memory["content"].rpartition("\n")[0])]
        return [(at, packed((v + tint) / np.linalg.norm(v + tint))) for at, v in passages]

    memories = islice(data.synthetic(corpus.documents, size), count)
    while batch := list(islice(memories, 500)):
        lent = {memory["id"]: blended(memory) for memory in batch}
        made.call("apply_change", {"change": {}, "model": MODEL, "vectors": lent})
    made.close()


def _export(documents: Sequence[Json], size: int) -> Json:
    chance = random.Random(0)
    links = [
        {
            "from_memory_id": f"m{n}",
            "to_memory_id": f"m{chance.randrange(n)}",
            "type": chance.choice(LINK_TYPES),
        }
        for n in range(1, size)
    ]
    return {
        "format_version": "2.0",
        "memories": list(data.synthetic(documents, size)),
        "relationships": links,
    }
