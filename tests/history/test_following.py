"""An imported history follows its repository."""

import pytest

from memorygraph.importers.sync import stored
from memorygraph.models.ledgers import ALL_PARTS
from memorygraph.models.records import Change
from tests.history.support import BEGIN, POOL, amend, bring_in, commit, on_read, start
from tests.importers.test_commits import arrows
from tests.repositories import change, git, standing, titled

FIRST, HANG = "Keep connections in a pool (#7)", "Fix the hang after a failover"
HOLE = "Prevent SQL injection in the pool's names"
LACKS = "This branch lacks that commit."


def test_new_commits_come_in_at_a_start_with_their_links_and_renames(agent, repo):
    change(repo, "Begin with an empty pool")
    change(repo, FIRST)
    start(agent)
    assert agent.count() == 0
    bring_in(agent, repo, limit=1)
    own = agent.store("Ten connections are enough.")
    change(repo, f"{HANG}\n\nA regression from #7.", day="2024-02-01")
    git(repo, "mv", "pool.py", "db.py")
    change(repo, "wip", [], "2024-03-01")

    start(agent)
    assert set(standing(agent)) == {FIRST, HANG, "Ten connections are enough."}
    assert arrows(agent) == {(FIRST, "CAUSES", HANG)}
    assert titled(agent, FIRST)["context"]["files_involved"] == ["pool.py", "db.py"]
    # What happened in the background is not the change that a person means to undo.
    assert [memory["id"] for memory in agent.data("undo")["removed"]] == [own]


def test_what_was_removed_or_only_captured_is_not_followed(agent, repo):
    change(repo, FIRST)
    bring_in(agent, repo, is_requested=False, is_whole=False)
    change(repo, HANG)
    start(agent)
    assert set(standing(agent)) == {FIRST}

    bring_in(agent, repo)
    for title in (FIRST, HANG):
        agent.tool("delete_memory", memory_id=titled(agent, title)["id"])
    change(repo, HOLE)
    start(agent)
    assert agent.count() == 0


def test_a_ledger_without_tips_has_its_commits_read_again(agent, repo):
    change(repo, "Begin with an empty pool")
    change(repo, HOLE)
    bring_in(agent, repo, limit=1)
    project = agent.project_of()
    ledger = stored.ledger_of(agent, project, "commit", ALL_PARTS).model_copy(update={"tips": []})
    stored.write(agent, project, Change(), ledger, lambda _: None, "commit")
    as_read_earlier = titled(agent, HOLE) | {"type": "general", "tags": []}
    as_read_earlier["source"]["reader"] = ""
    agent.data("apply_change", change={"memories": [as_read_earlier]})
    change(repo, HANG)

    start(agent)
    assert set(standing(agent)) == {HOLE, HANG}
    assert (titled(agent, HOLE)["type"], titled(agent, HOLE)["tags"]) == ("fix", ["security"])


@pytest.mark.parametrize("backport", ["cherry-pick", "squash"])
def test_a_fix_that_a_branch_lacks_is_labelled_until_it_is_backported(agent, repo, backport):
    commit(repo, BEGIN, {"pool.py": POOL})
    git(repo, "branch", "1.x")
    commit(repo, "Add a report of idle connections", {"report.py": "idle = 1\n"})
    fix = amend(repo, HOLE, "append(connection)", "append(escaped(connection))", "2024-02-01")
    bring_in(agent, repo)
    assert LACKS not in on_read(agent)

    git(repo, "switch", "1.x")
    assert LACKS in on_read(agent, conversation="two")
    assert LACKS in agent.tool("recall_memories", query=HOLE, limit=1)
    git(repo, "cherry-pick", fix)
    if backport == "squash":
        git(repo, "commit", "--amend", "--reset-author", "--message", "[1.x] Backport")
    start(agent)
    assert LACKS not in on_read(agent, conversation="three")
    assert titled(agent, HOLE)["source"]["name"].startswith(fix)


def test_the_doctor_tells_how_far_behind_history_is(home, repo):
    change(repo, FIRST)
    assert "history: not imported" in home.run("doctor").stdout
    home.run("import", "--git")
    assert "history: up to date" in home.run("doctor").stdout
    change(repo, HANG)
    change(repo, "wip")
    assert "FAULT history: behind by 2 commits" in home.run("doctor", code=1).stdout
    home.run("import", "--git")
    home.run("doctor")
