"""Every query file is run by something that users do."""

import re
from contextlib import suppress

from memorygraph import catalogue
from memorygraph.admin import files
from memorygraph.backup import rebuilding
from memorygraph.engines.ladybug import Ladybug
from memorygraph.models import RelationshipError
from tests import workload
from tests.support import FIXTURES, ROOT

# Only the adapters for servers run these. tests/engines runs them, and Neo4j's checker reads all.
FOR_SERVERS = {"engine/add_lock", "engine/lock", "engine/revision"}


def test_a_tour_of_the_product_runs_every_file(home, agents, with_model, monkeypatch):
    used, run = set(), Ladybug.run
    monkeypatch.setattr(
        Ladybug, "run", lambda e, query, given: used.add(query.name) or run(e, query, given)
    )
    agent = agents(home.settings(**with_model))
    agent.restart()
    agent.data("start_log")
    files.import_file(agent, FIXTURES / "original/memory.db")
    agent.load(
        [{"id": f"m{n}", "content": f"Note {n}"} for n in range(60)], [("m0", "CAUSES", "m1")]
    )
    list(workload.answers(agent, steps=120))
    with suppress(RelationshipError):
        agent.link("m1", "CAUSES", "m0")
    (link,) = agent.data("get_relationship_history", memory_id="m0")["links"]
    agent.data("end_relationship", relationship_id=link["id"])
    agent.data("apply_change", change={"deleted_links": [link], "settings": {"kept:x": ""}})
    agent.data("assign_tenant", ids=["m0"], tenant_id="acme")
    agent.data(
        "run_query",
        query="CREATE (:Memory {id: 'a', title: 'A'})-[:SOLVES]->(:Memory {id: 'b', title: 'B'})",
        may_write=True,
    )
    for operation, arguments in {
        "about_file": {"names": ["a.py"]},
        "audit": {},
        "changes": {"after": "0"},
        "search_memories": {"query": "xonnection", "search_tolerance": "fuzzy"},
        "reindex": {},
        "catch_up": {},
    }.items():
        agent.call(operation, arguments)
    store = agent.service.space.store
    store.rest()
    with store.db.lock:
        agent.service.space.vectors.close()
        rebuilding.compact(agent.settings.location, store)
    assert catalogue.load("ladybug").keys() - used == FOR_SERVERS


def test_no_other_engine_has_a_file_that_nothing_names():
    source = "".join(file.read_text() for file in (ROOT / "memorygraph").rglob("*.py"))
    for file in catalogue.ROOT.rglob("*.cypher"):
        stem, _, dialect = file.stem.partition(".")
        name = f"{file.parent.name}/{stem}"
        assert dialect in ("", "ladybug", "falkor", "neo4j", "memgraph"), file
        assert name in catalogue.load("ladybug").keys() - FOR_SERVERS or f'"{name}"' in source, file


def test_every_query_that_finds_memories_limits_them_to_the_callers():
    """The others are the store's own upkeep, or are given only ids that the caller can see."""
    for name, query in catalogue.load("ladybug").items():
        is_upkeep = name.startswith(("adopt/", "engine/", "index/", "migrations/")) or query.writes
        if re.search(r":Memory\b", query.source) and not is_upkeep:
            assert "sees" in query.parameters, name
