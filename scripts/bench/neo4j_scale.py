"""Migrates a large store to Neo4j, and times the server there."""

import json
import statistics
import subprocess
import time
from contextlib import ExitStack, closing, suppress
from functools import partial

import psutil

from memorygraph import settings
from memorygraph.catalogue import VECTOR_SIZE
from memorygraph.store import search
from memorygraph.store.store import Store
from memorygraph.text.embedding import Model
from scripts import servers
from scripts.bench.data import Corpus, Json
from scripts.bench.measure import SAMPLE, copy_of, new_reports, timed
from scripts.bench.systems import MODEL, Ours


async def run(corpus: Corpus, size: int) -> Json:
    """This takes the store of that size which the part `scale` has left."""
    system = Ours(copy_of(Ours, str(size), "neo4j").home)
    queries = [query["text"] for query in corpus.queries]
    with ExitStack() as running:
        running.callback(system.stop)
        server = servers.Neo4j(system.home / "neo4j", is_large=True)
        running.callback(server.stop)
        embedded = dict(system.env)
        system.env |= server.variables()
        seconds, megabytes = _migrate(system)
        agreement = _agreement(system, embedded, queries[:SAMPLE])
        async with system.running():
            # Java needs these to compile the queries.
            await timed(map(system.recall, queries[SAMPLE:]))
            recalls = await timed(map(system.recall, queries[:SAMPLE]))
            stores = await timed(map(system.store, new_reports(corpus, SAMPLE)))
        system.stop()
        system.env = embedded
    return {
        "Memories": f"{size:,}",
        "Recall, ms": f"{statistics.median(recalls):.0f}",
        "Store, ms": f"{statistics.median(stores):.0f}",
        "First ten as in an exact search": f"{agreement:.1%}",
        "Migration, memories a second": f"{size / seconds:.0f}",
        "The migrating process, MB": f"{megabytes:.0f}",
    }


def _migrate(system: Ours) -> tuple[float, float]:
    """Give its seconds, and the most memory that the command took."""
    command = [*system.command(), "migrate", "--from", "ladybugdb", "--to", "neo4j", "--json"]
    began, peak = time.perf_counter(), 0
    with subprocess.Popen(command, env=system.env, stdout=subprocess.PIPE) as migration:
        while migration.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, psutil.Process(migration.pid).memory_info().rss)
            time.sleep(0.2)
        assert json.load(migration.stdout)["verified"]
    return time.perf_counter() - began, peak / 2**20


def _agreement(system: Ours, embedded: dict[str, str], queries: list[str]) -> float:
    """The share of the ten nearest passages that are as near as the embedded engine's tenth."""
    home = {"MEMORYGRAPH_HOME": str(system.home / ".memorygraph")}
    model = Model(
        system.env.get("MEMORY_EMBEDDING_MODEL", MODEL),
        system.home / ".memorygraph/models",
        VECTOR_SIZE,
    )
    subprocess.run([*system.command(), "stop"], env=embedded, capture_output=True, check=True)
    with ExitStack() as opened:
        stores = [
            opened.enter_context(closing(Store.peek(settings.load(env | home).location)))
            for env in (embedded, system.env)
        ]
        agreed = 0
        for query in queries:
            ask = partial(
                search.by_meaning, vector=model.query(query), among=search.Filter(), limit=130
            )
            exact, indexed = (store.read(ask)[:10] for store in stores)
            agreed += sum(near.cosine >= exact[-1].cosine - 1e-5 for near in indexed)
    return agreed / (10 * len(queries))
