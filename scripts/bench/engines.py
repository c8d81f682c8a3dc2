"""Takes the linked store of reports round every engine, and times each."""

import asyncio
import json
import statistics
import time
from contextlib import ExitStack

from scripts import servers
from scripts.bench.data import Corpus, Json
from scripts.bench.measure import SAMPLE, copy_of, new_reports, timed
from scripts.bench.systems import Ours


async def run(corpus: Corpus) -> Json:
    """The exports at the start and at the end must be identical."""
    system = Ours(copy_of(Ours, f"{corpus.name}-linked", "engines").home)
    await _give_a_past(system)
    start, base, results, expected = _export(system), dict(system.env), {}, None
    with ExitStack() as running:
        neo4j, falkor = (
            servers.Neo4j(system.home / "neo4j", is_large=True),
            servers.Falkor(system.home / "falkor"),
        )
        running.callback(neo4j.stop)
        running.callback(falkor.stop)
        stops = {
            "LadybugDB": {"MEMORY_BACKEND": "ladybugdb"},
            "FalkorDBLite": {"MEMORY_BACKEND": "falkordblite"},
            "Neo4j": neo4j.variables(),
            "FalkorDB": falkor.variables(),
            "LadybugDB again": {
                "MEMORY_BACKEND": "ladybugdb",
                "MEMORY_LADYBUGDB_PATH": str(system.home / "last.lbug"),
            },
        }
        for name, variables in stops.items():
            source, began = system.env.get("MEMORY_BACKEND"), time.perf_counter()
            base |= variables
            if source:
                system.env = base | {"MEMORY_BACKEND": source}
                system.cli("migrate", "--to", variables["MEMORY_BACKEND"])
            system.env, seconds = dict(base), time.perf_counter() - began
            result, rankings = await _timed(system, corpus)
            expected = expected or rankings
            same = sum(ours == theirs for ours, theirs in zip(expected, rankings, strict=True))
            results[name] = result | {"migrate": seconds, "same": f"{same} of {len(rankings)}"}
            assert _export(system) == start, f"the export from {name} differs"
            system.stop()
    return results


async def _give_a_past(system: Ours) -> None:
    """Edit fifty memories and end fifty links."""
    async with system.running():
        for link in _export(system)["relationships"][:50]:
            edit = {"importance": 0.6, "end_relationships": [link["id"]]}
            await system.call("update_memory", memory_id=link["from_memory_id"], **edit)


async def _timed(system: Ours, corpus: Corpus) -> tuple[Json, list[list[str]]]:
    rankings, system.ids = [], {}

    async def ask(query: Json) -> None:
        rankings.append(system.ranking(await system.recall(query["text"])))

    async with system.running():
        await system.settle()
        recalls = await timed(map(ask, corpus.queries[:SAMPLE]))
        new = new_reports(corpus, 50)
        stores = await timed(map(system.store, new))
        await asyncio.gather(
            *(system.call("delete_memory", memory_id=k) for k in system.ids.values())
        )
    return {"recall": statistics.median(recalls), "store": statistics.median(stores)}, rankings


def _export(system: Ours) -> Json:
    whole = json.loads(system.cli("export", "--output", "-"))
    return {name: whole[name] for name in ("memories", "relationships", "ended_relationships")}
