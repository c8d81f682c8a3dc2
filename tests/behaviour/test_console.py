import re
import threading

import pytest

from memorygraph.deadline import Deadline
from memorygraph.importers import files
from memorygraph.interfaces.cli.shell.session import ShellSession
from memorygraph.models import QueryError
from tests.support import FIXTURES, ROOT

RUNAWAY = """UNWIND range(1, 30000) AS a UNWIND range(1, 30000) AS b
WITH a, b WHERE a * b % 7 = 9 RETURN count(*) AS n"""


def rows(agent, query, **arguments):
    return agent.data("run_query", query=query, **arguments)["rows"]


def test_nodes_links_and_paths_read_alike(agent):
    a, b = agent.store("A", type="fix"), agent.store("B")
    link = agent.link(a, "SOLVES", b)
    query = "MATCH p = (a:Memory {id: $id})-[r:SOLVES]->(:Memory) RETURN a, r, p"
    ((node, edge, path),) = rows(agent, query, parameters={"id": a})
    assert (node["_label"], node["title"], node["type"]) == ("Memory", "A", "fix")
    assert (edge["_type"], edge["id"], "valid_until" in edge) == ("SOLVES", link, False)
    assert [step["id"] for step in path["_nodes"] + path["_relationships"]] == [a, b, link]


def test_every_recipe_of_the_cookbook_finds_something(agent, capsys):
    files.import_file(agent, FIXTURES / "original/memory.db")
    key = agent.store("Open", type="problem", supersedes="legacy-csv-import")
    agent.tool("update_memory", memory_id=key, content="Still open")
    recipes = re.findall(
        r"```cypher\n(.*?)```", (ROOT / "docs/guides/cookbook.md").read_text(), re.S
    )
    assert len(recipes) >= 12
    for recipe in recipes:
        ShellSession(agent, "json", "SET" in recipe, 1000, 30).execute(recipe)
        assert capsys.readouterr().out.startswith("[\n  {"), recipe


def test_errors_are_the_engines_own_and_harm_nothing(agent):
    agent.store("Kept")
    for query, complaint in {
        "MATCH (m:Memory) DETACH DELETE m": "read-only",
        "RETURN $missing": r"\$missing has no value",
        "MATCH (m:Memory RETURN m": ".",
    }.items():
        with pytest.raises(QueryError, match=complaint):
            rows(agent, query)
    assert agent.count() == 1


def test_search_reflects_a_raw_write(reader):
    edited, deleted = reader.store("walrus tusks", title="One"), reader.store("narwhal horns")
    reader.tool("update_memory", memory_id=deleted, importance=1)
    reader.embedded()
    for query in (
        "MATCH (m:Memory {id: $edited}) SET m.content = 'Our puppy needs a trainer'",
        "MATCH (m:Memory {id: $deleted}) DETACH DELETE m",
        "CREATE (:Memory {id: 'raw', content: 'otter holts', tags: ['UP'], importance: 7.0})",
        "MATCH (a:Memory {id: 'raw'}), (b:Memory {id: $edited}) CREATE (a)-[:CAUSES]->(b)",
    ):
        rows(reader, query, may_write=True, parameters={"edited": edited, "deleted": deleted})
    assert reader.search("walrus") == reader.search("narwhal") == []
    assert reader.search("otters", tags=["up"]) == reader.related(edited) == ["raw"]
    assert reader.memory("raw")["title"] == "otter holts"
    assert reader.kept.read(lambda view: view.versions([deleted])) == []
    reader.embedded()
    assert reader.recall("canine obedience")[0] == edited


def test_the_agents_tool_is_capped_and_cannot_write(agent):
    reply = agent.tool("query_graph", query="UNWIND range(1, 500) AS n RETURN n")
    assert reply.startswith('Found 100 rows:\n{"n": 1}\n')
    assert "Stopped at 100 rows" in reply
    with pytest.raises(QueryError, match="read-only"):
        agent.tool("query_graph", query="CREATE (:Memory {id: 'x'})", may_write=True)


def test_a_query_of_the_catalogue_runs_by_name(agent):
    key = agent.store("One", type="fix")
    found = agent.data("run_query", name="search/filtered", parameters={"as_of": "2999-01-01"})
    assert found["rows"] == [[key]]
    with pytest.raises(QueryError, match=r"needs \$ids"):
        agent.data("run_query", name="memories/get")
    with pytest.raises(QueryError, match="read-only"):
        agent.data("run_query", name="memories/delete", parameters={"ids": [key]})


def test_a_runaway_query_is_stopped_and_agents_go_on(agent):
    with pytest.raises(QueryError, match=r"The query was stopped after 0.5 s. Narrow it."):
        rows(agent, RUNAWAY, seconds=0.5)
    deadline = Deadline()
    threading.Timer(0.5, deadline.cancel).start()
    with pytest.raises(QueryError, match="The query was cancelled"):
        agent.call("run_query", {"query": RUNAWAY, "seconds": 30}, deadline)
    assert agent.recall("afterwards") == []
    assert [agent.store("Afterwards")] == agent.recall("afterwards")
