"""Memories of commits, on every engine and on a team server."""

from memorygraph.importers import files
from memorygraph.importers.commits.importing import CommitOptions
from tests.repositories import change, repository, titled

CACHE = "Cache prices in each worker"
REVERT = f'Revert "{CACHE}"'
HANG = "Fix the hang after a failover"


def history(folder):
    repository(folder)
    pool = change(folder, "Keep connections in a pool")
    cache = change(folder, CACHE, day="2024-02-01")
    change(folder, f"{REVERT}\n\nThis reverts commit {cache}.", day="2024-03-01")
    change(folder, f"{HANG}\n\nFixes: {pool[:12]}", day="2024-04-01")
    return folder


def test_recall_tells_causes_and_reverts_as_of_their_dates(agent, home):
    report = files.import_history(agent, history(home.project), CommitOptions())
    assert (report.added_memories, report.added_relationships) == (4, 2)
    again = files.import_history(agent, home.project, CommitOptions())
    assert (again.unchanged_memories, again.added_relationships, again.read) == (4, 0, [])

    reply = agent.tool("recall_memories", query="hang after a failover")
    assert f"Source: commit {titled(agent, HANG)['source']['name'][:10]}, in pool.py" in reply
    assert '"Keep connections in a pool"' in reply
    assert f'-CAUSES-> "{HANG}"' in reply
    cache, revert = titled(agent, CACHE)["id"], titled(agent, REVERT)["id"]
    assert agent.recall("cache prices") == [revert, cache]
    assert agent.recall("cache prices", as_of="2024-02-15") == [cache]


def test_a_tenants_people_share_the_commits(server, home):
    ana, bo, stranger = server.join("ana"), server.join("bo"), server.join("ana", "other")
    for visitor in (ana, bo, stranger):
        visitor.call = lambda name, given=(), call=visitor.call, **more: call(
            name, dict(given), **more
        )
    folder = history(home.project)
    reports = [
        files.import_history(who, folder, CommitOptions()) for who in (ana, ana, bo, stranger)
    ]
    assert [report.added_memories for report in reports] == [4, 0, 0, 4]
    assert [len(who.everything()["links"]) for who in (ana, bo, stranger)] == [2, 2, 2]
