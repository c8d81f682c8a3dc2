"""The engines give the same answers, and a store moves between them unchanged."""

import itertools
import json
import random
import threading
import uuid
from datetime import UTC, datetime, timedelta

import neo4j
import pytest

from memorygraph.importers import files
from tests import workload
from tests.support import NEO4J

pytestmark = pytest.mark.engines

OTHERS = ["falkordblite", "falkordb", NEO4J]


def seeded_ids():
    """Each thread draws from a series of its own, so that their timing changes no id."""
    series = {}

    def draw():
        name = threading.current_thread().name
        return uuid.UUID(int=series.setdefault(name, random.Random(name)).getrandbits(128))

    return draw


@pytest.fixture
def transcript(homes, empty, agents, with_model, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(engine):
        ticks = itertools.count()
        moment = [datetime(2026, 1, 1, tzinfo=UTC)]
        agent = agents(homes(engine).settings(**empty(engine), **with_model))
        monkeypatch.setattr(agent.kept.db.clock, "now", lambda: moment[0])
        monkeypatch.setattr(uuid, "uuid4", seeded_ids())
        said = []
        for step in workload.answers(agent, steps=130):
            said.append(step)
            # What still waits for the index is compared with a new memory in another way.
            agent.kept.keywords.flush()
            moment[0] = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=1 + next(ticks))
        return said

    return run


@pytest.mark.parametrize("engine_name", OTHERS)
def test_the_same_operations_get_the_same_answers(transcript, engine_name):
    expected = transcript("ladybugdb")
    assert sum("relevant memories" in answer for *_, answer in expected) > 10
    for ours, theirs in zip(expected, transcript(engine_name), strict=True):
        assert ours == theirs


@pytest.mark.parametrize(
    "stops",
    [["falkordblite", "falkordb"], pytest.param(["neo4j"], marks=pytest.mark.neo4j)],
    ids="-".join,
)
def test_a_store_goes_to_other_engines_and_back(home, empty, with_model, stops):
    first = home.window(**with_model)
    list(workload.answers(first, seed=3))
    first.embedded()

    def state(window):
        assert window.data("health")["pending_embeddings"] == 0
        return window.everything(), [window.recall(word) for word in workload.WORDS]

    expected, variables = state(first), {"MEMORY_BACKEND": "ladybugdb"}
    last = {"MEMORY_BACKEND": "ladybugdb", "MEMORY_LADYBUGDB_PATH": str(home.path / "last.lbug")}
    for target in [*map(empty, stops), last]:
        ends = ("--from", variables["MEMORY_BACKEND"], "--to", target["MEMORY_BACKEND"])
        assert home.json("migrate", *ends, env=variables | target)["verified"]
        assert state(home.window(**target, **with_model)) == expected
        variables = target


@pytest.mark.neo4j
def test_the_cypher_export_loads_into_neo4j(agent, homes, empty, agents, tmp_path):
    list(workload.answers(agent, steps=60))
    agent.store("'; MATCH (n) DELETE n; //\n\\u0027 \\ \" \x1b\u2028 $rows 🧠", importance=1e-7)
    files.export(agent, tmp_path / "all.cypher", "cypher")
    config = homes("neo4j").settings(**empty("neo4j"))
    server = config.location
    with neo4j.GraphDatabase.driver(server.uri, auth=(server.user, server.password)) as driver:
        for line in (tmp_path / "all.cypher").read_text().splitlines():
            driver.execute_query(line.removesuffix(";"), database_="neo4j")
    loaded = agents(config)
    assert json.dumps(loaded.everything()) == json.dumps(agent.everything())
    assert loaded.recall("cache") == agent.recall("cache") != []
