"""Every query file is run by something that users do."""

import re
from contextlib import suppress

import pytest

from memorygraph import catalogue
from memorygraph.catalogue import loading
from memorygraph.engines.ladybug_connection import LadybugConnection
from memorygraph.importers import files
from memorygraph.models import RelationshipError
from memorygraph.transfer import maintenance
from tests import workload
from tests.repositories import repository, titled
from tests.support import FIXTURES, ROOT

DIALECTS = ("ladybug", "falkor", "neo4j", "memgraph")
# The console's reader runs these, in tests/test_differences.py.
IN_ANOTHER_PROCESS = {"console/db_labels", "console/db_relationshiptypes"}
# Only the adapters for servers run these. tests/engines runs them, and Neo4j's checker reads all.
FOR_SERVERS = {
    *(f"engine/{name}" for name in ("add_lock", "lock", "revision")),
    *(f"index/{name}" for name in ("entry_keys", "passage_owners", "unused_terms")),
    *(f"removals/{name}" for name in ("create", "get", "ids", "prune", "replace")),
    "search/vectors_among",
}


def test_a_tour_of_the_product_runs_every_file(home, agents, with_model, monkeypatch):
    used, run = set(), LadybugConnection.run
    monkeypatch.setattr(
        LadybugConnection,
        "run",
        lambda c, query, *rest: used.add(query.name) or run(c, query, *rest),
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
    agent.data(
        "apply_change",
        change={
            "deleted_links": [link],
        },
    )
    agent.data("assign_tenant", ids=["m0"], tenant_id="acme")
    agent.data(
        "run_query",
        query="CREATE (:Memory {id: 'a', title: 'A'})-[:SOLVES]->(:Memory {id: 'b', title: 'B'})",
        may_write=True,
    )
    for operation, arguments in {
        "notes_on_files": {"files": ["a.py"]},
        "surroundings": {"memory_id": "m0"},
        "list_sources": {"projects": []},
        "list_commits": {"projects": []},
        "list_handoffs": {"branch": "main"},
        "audit": {},
        "changes": {"after": "0"},
        "search_memories": {"query": "xonnection", "search_tolerance": "fuzzy"},
        "recall_memories": {"query": "note", "as_of": "2020-01-01"},
        "reindex": {},
        "catch_up": {},
    }.items():
        agent.call(operation, arguments)
    commit = {"source": {"kind": "commit", "name": "abcdef12"}, "project": agent.project_of().name}
    agent.load([{"id": "kiln", "content": "Fix the crash of the kiln", **commit}])
    agent.data("get_memory", memory_id="abcdef1")
    agent.data("list_commits", projects=[], keys=["abcdef1"])
    agent.recall("crash of the kiln")
    agent.search("note", relationship_filter="CAUSES")
    agent.load(
        [{"id": f"p{n}", "type": "problem", "content": f"Slow page {n}"} for n in range(110)]
    )
    agent.search("a slow page here")
    agent.search()
    agent.data("briefing")
    agent.data("count_memories")
    agent.data("list_memories")
    agent.data("list_projects")
    agent.data("review")
    agent.data("edit_memories", words="note 59", changes={"pinned": True})
    key = agent.store("Note 1 again")
    agent.data("end_relationship", relationship_id=agent.link(key[:8], "CAUSES", "m1")[:8])
    agent.data("merge_memories", memory_id="m1", others=[key])
    agent.memory(key)
    agent.data("undo", changes=[agent.data("list_changes")["changes"][0]["id"][:8]])
    for name in ("First", "Second"):
        files.import_file(agent, repository(home.project, {f"{name}.md": name}) / f"{name}.md")
    maintenance.purge(agent, titled(agent, "First")["id"])
    agent.kept.prune()
    agent.kept.passages.example()
    agent.data("compact")
    assert catalogue.load("ladybug").keys() - used == FOR_SERVERS | IN_ANOTHER_PROCESS


def test_no_other_engine_has_a_file_that_nothing_names():
    source = "".join(file.read_text() for file in (ROOT / "memorygraph").rglob("*.py"))
    cypher = "".join(file.read_text() for file in catalogue.ROOT.rglob("*.cypher"))
    for file in catalogue.ROOT.rglob("*.cypher"):
        stem, _, dialect = file.stem.partition(".")
        name = f"{file.parent.name}/{stem}"
        assert dialect in ("", "bolt", *DIALECTS), file
        is_included = file.parent.name == "fragments" and "{{" + stem in cypher
        is_toured = name in catalogue.load("ladybug").keys() - FOR_SERVERS
        assert (
            is_included or is_toured or file.parent.name == "migrations" or f'"{name}"' in source
        ), file


@pytest.mark.parametrize("dialect", DIALECTS)
def test_no_read_loads_with_a_visibility_fragment_taken_out(dialect):
    files, tried = loading.sources(dialect), set()
    for name, query in catalogue.load(dialect).items():
        for guard in re.finditer(r"\{\{\w*visible \w+\}\}", query.source):
            without = query.source[: guard.start()] + "true" + query.source[guard.end() :]
            with pytest.raises(catalogue.CatalogueError, match=r"lacks the `\w*visible`"):
                catalogue.parse(name, without, files)
            tried.add(name)
    assert {"search/vectors_among", "links/leaving", "events/after"} <= tried


def test_the_unguarded_reads_are_the_stores_own_upkeep():
    for file in catalogue.ROOT.rglob("*.cypher"):
        text, name = file.read_text(), f"{file.parent.name}/{file.name}"
        if "Unguarded:" in text:
            assert name.startswith(("adopt/", "index/", "events/page", "links/types_in_use")), name


def test_a_fragment_that_finds_memories_needs_its_guard_too():
    files = loading.sources("ladybug")
    files["fragments/with_state"] = files["fragments/with_state"].replace("{{visible", "{{known")
    with pytest.raises(catalogue.CatalogueError, match="lacks the `visible`"):
        catalogue.parse("listing/states", files["listing/states"], files)


def test_queries_are_run_only_by_the_store():
    names = "|".join(catalogue.load("ladybug"))
    for file in (ROOT / "memorygraph").rglob("*.py"):
        if file.parent.name not in ("store", "engines"):
            assert not re.search(rf'\.(run|column|value)\(\s*"({names})"', file.read_text()), file
