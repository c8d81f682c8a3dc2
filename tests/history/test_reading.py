"""What history tells when a file is read."""

from tests.behaviour.test_notes import ids, short
from tests.history.support import BEGIN, POOL, bring_in, commit, commits_in, on_edit, on_read
from tests.repositories import change, git


def test_only_reverts_and_security_fixes_follow_what_was_stored(agent, repo):
    commit(repo, BEGIN, {"pool.py": POOL})
    cache = change(repo, "Cache the prices", day="2024-02-01")
    reason = f"This reverts commit {cache}.\n\nPrices went stale."
    revert = change(repo, f'Revert "Cache the prices"\n\n{reason}', day="2024-03-01")
    change(repo, "Fix the hang after a failover", day="2024-04-01")
    hole = change(repo, "Merge commit from fork\n\n* Escape names\n\n* fmt", day="2024-05-01")
    bring_in(agent, repo)
    note = agent.store("Ten connections are enough.", context={"files_involved": ["pool.py"]})

    assert on_read(agent).splitlines()[2:] == [
        f"- 2024-05-01, security fix: Escape names (commit {hole[:10]})",
        f'- 2024-03-01, revert: Revert "Cache the prices" (commit {revert[:10]})',
        "  Prices went stale.",
    ]
    assert on_read(agent) == ""
    edited = on_edit(agent, "not there", conversation="two")
    assert (ids(edited), commits_in(edited)) == (short(note), [])
    assert edited.count("Ten connections") == 1


def test_what_was_put_back_is_no_warning(agent, repo):
    first = change(repo, "Cache the prices")
    git(repo, "commit", "--allow-empty", "--message", "Go on")
    revert = change(repo, f"Revert the cache\n\nThis reverts commit {first}.", day="2024-02-01")
    change(repo, f'Reapply "Cache the prices"\n\nThis reverts commit {revert}.', day="2024-03-01")
    bring_in(agent, repo)
    assert on_read(agent) == ""


def test_forty_reads_have_a_bounded_cost(agent, repo):
    names = [f"part{number}.py" for number in range(40)]
    for name in names:
        change(
            repo, f"Revert the cache of {name}\n\n{'It made the prices go stale. ' * 20}", [name]
        )
    bring_in(agent, repo)
    told = [on_read(agent, name) for name in names]
    assert 4000 < len("".join(told)) < 5000
    assert any(told[-6:])


def test_every_tool_takes_a_commits_hash(agent, repo, tmp_path):
    fix = change(repo, "Fix the hang after a failover")
    bring_in(agent, repo)
    git(tmp_path, "clone", repo, "fork")
    git(tmp_path / "fork", "remote", "set-url", "origin", "https://example.invalid/a/fork")
    bring_in(agent.beside(tmp_path / "fork"), tmp_path / "fork")
    assert agent.count() == 2

    stored = agent.data("get_memory", memory_id=fix[:7])["memory"]
    assert (stored["source"]["name"], stored["project"]) == (fix, agent.project_of().name)
    later = agent.store("Failovers are retried", links=[{"type": "BUILDS_ON", "to": fix}])
    assert later in agent.tool("get_related_memories", memory_id=fix[:10])


def test_a_revert_in_a_document_is_no_warning(agent, repo):
    year = change(repo, "Name the next year", ["README.md"])
    change(repo, f"Revert the year\n\nThis reverts commit {year}.", ["README.md"], "2024-02-01")
    bring_in(agent, repo)
    assert on_read(agent, "README.md") == ""
