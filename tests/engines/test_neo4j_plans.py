"""On Neo4j, no query of a recall, a store or a hook reads more than a few of many memories."""

from datetime import date, timedelta

import neo4j
import pytest

from memorygraph import catalogue
from memorygraph.engines.bolt import BoltConnection
from memorygraph.hooks import history
from memorygraph.search import relevance
from memorygraph.store import search
from tests.behaviour.test_capture import Talk, choose
from tests.history import support
from tests.repositories import repository

pytestmark = pytest.mark.neo4j

# So many commits of this project, and as many notes of other projects.
CROWD = 400


def crowd(project):
    for n in range(CROWD):
        # The planner trusts an index more if its values differ, as the times of real memories do.
        day = date(2020, 1, 1) + timedelta(days=n)
        source = {"kind": "commit", "name": f"{n:040x}", "key": f"{n:012x}"}
        files = {"files_involved": [f"part{n}.py"]}
        commit = {"type": "decision", "project": project, "source": source, "context": files}
        yield {"id": f"c{n}", "content": f"Commit c{n}", "valid_from": str(day), **commit}
        note = {"type": "problem", "project": f"other{n % 20}", "valid_from": str(day)}
        yield {"id": f"n{n}", "content": f"Note n{n}", **note}


def work(agent, repo, name):
    talk = Talk(agent, repo, name)
    talk.start()
    history.finish(60)
    talk.ask("Never use npm here. Why does the pool of connections hang?")
    support.on_read(agent, conversation=name)
    support.on_edit(agent, "free_connections", conversation=name)
    talk.intends("npm test")
    talk.struggle()
    support.commit(repo, f"Fix the hang in {name}", {f"{name}.py": "1"}, "2099-01-01")
    talk.passes("git commit")
    talk.stop()
    problem = agent.store(f"The pool hangs in {name}", type="problem")
    links = [{"type": "SOLVES", "to": problem[:8]}]
    agent.store(
        f"Close connections in {name}", links=links, context={"files_involved": ["pool.py"]}
    )
    agent.recall("the pool of conections hangs", files=["pool.py", "pool.py:2"])
    agent.recall("pool", project_path=str(repo), as_of="2099-01-01")
    agent.recall("what did we do yesterday")
    agent.recall("where did we leave off?")


def operators(plan):
    yield plan
    for child in plan.get("children", []):
        yield from operators(child)


def renew_statistics(driver):
    """Plans must not depend on what earlier tests left in the indexes' samples."""
    for (name,) in driver.execute_query("SHOW RANGE INDEXES YIELD name").records:
        driver.execute_query("CALL db.resampleIndex($name)", name=name)
    driver.execute_query("CALL db.prepareForReplanning()")


def test_no_query_reads_the_crowd(home, empty, agents, with_model, monkeypatch):
    repo = repository(home.project)
    support.commit(repo, support.BEGIN, {"pool.py": support.POOL})
    config = home.settings(**empty("neo4j"), **with_model)
    agent = agents(config)
    choose(home, capture=True)
    support.bring_in(agent, repo)
    agent.load(crowd(agent.project_of().name))
    agent.embedded()
    monkeypatch.setattr(search, "INDEXED_FROM", CROWD)
    monkeypatch.setattr(search, "MAX_REACH", CROWD // 2)
    monkeypatch.setattr(relevance, "MANY", CROWD // 2)
    # A daemon reads the list of projects and the size of the index once, and keeps them.
    work(agent, repo, "first")

    asked, run = {}, BoltConnection.run

    def noted(line, query, arguments, deadline):
        for text, used in catalogue.statements(query, arguments):
            asked[text] = query, {name: arguments[name] for name in used}
        return run(line, query, arguments, deadline)

    monkeypatch.setattr(BoltConnection, "run", noted)
    work(agent, repo, "second")
    agent.rested()
    assert {"activity/newest", "search/vectors_indexed", "sources/commits_with"} <= {
        query.name for query, _ in asked.values()
    }

    server, scanning = config.location, {}
    with neo4j.GraphDatabase.driver(server.uri, auth=(server.user, server.password)) as driver:
        renew_statistics(driver)
        for text, (query, arguments) in asked.items():
            mode = "EXPLAIN" if query.writes else "PROFILE"
            summary = driver.execute_query(f"{mode} {text}", arguments).summary
            for operator in operators(summary.profile or summary.plan):
                is_scan = query.writes and "Scan" in operator["operatorType"]
                if is_scan or operator.get("rows", 0) > CROWD / 2:
                    scanning[query.name] = operator["operatorType"], operator["args"].get("Details")
    # If the index's nearest are all filtered out, only an exact search can find the right ones.
    scanning.pop("search/vectors_among", None)
    # The index's entries are counted again after as many writes as a hundredth of them.
    scanning.pop("search/corpus", None)
    assert not scanning, str(scanning)
