"""What history tells when lines are edited."""

import threading

import pytest

from memorygraph.history import explaining
from memorygraph.hooks import history, notes
from tests.behaviour.test_notes import tell
from tests.history.support import BEGIN, POOL, amend, bring_in, commit, commits_in, on_edit, on_read
from tests.repositories import git, write

WAIT = "pool.wait_for_connection(waiting_time)"
RETRY = "pool.wait_for_connection(waiting_time, 'again')"
HANG = "Fix the hang after a failover\n\nThe first wait can end on a dead socket."


@pytest.fixture
def commits(repo):
    first = commit(repo, BEGIN, {"pool.py": POOL})
    return first, amend(repo, f"{HANG}\n\nFixes: {first}", WAIT, RETRY, "2024-02-01")


def test_each_line_gets_its_own_commit_once(agent, repo, commits):
    first, fix = commits
    assert on_edit(agent, RETRY) == ""
    bring_in(agent, repo)
    assert on_edit(agent, RETRY).splitlines()[1:] == [
        f"- 2024-02-01, fix: Fix the hang after a failover (commit {fix})",
        "  The first wait can end on a dead socket. "
        f'It fixed "Keep connections in a pool" (commit {first}).',
    ]
    assert on_edit(agent, RETRY) == ""
    assert commits_in(on_edit(agent, "free_connections")) == [first]
    both = f"timeout_in_seconds\n    return {RETRY}"
    assert commits_in(on_edit(agent, both, conversation="two")) == [fix, first]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_edit_that_is_made_already_among_others_is_explained(agent, repo, commits, newline):
    bring_in(agent, repo)
    edited = "import os\n\n" + (repo / "pool.py").read_text().replace(RETRY, "None")
    write(repo, {"pool.py": edited}, newline=newline)
    given = {"file_path": "pool.py", "old_string": RETRY, "new_string": "None"}
    assert commits_in(tell(agent, "PostToolUse", tool_name="Edit", tool_input=given)) == [
        commits[1]
    ]
    assert on_edit(agent, "import os", conversation="two") == ""


def test_formatting_and_moves_are_passed_over(agent, repo, commits):
    amend(repo, "Use tabs\n\nThe editors disagree, so we chose.", "    ", "\t", "2024-03-01")
    amend(repo, "Run black on all files", "'again'", '"again"', "2024-04-01")
    listed = amend(
        repo, "Prefer short names\n\nThey are easier to read.", "again", "more", "2024-05-01"
    )
    commit(repo, "List it", {".git-blame-ignore-revs": git(repo, "rev-parse", listed)})
    bring_in(agent, repo)
    assert commits_in(on_edit(agent, "wait_for_connection")) == [commits[1]]


def test_code_is_followed_into_another_file(agent, repo, commits):
    taking, _, giving = (repo / "pool.py").read_text().partition("\n\n\n")
    reason = "Give taking a home\n\nThe pool has grown too long to read."
    commit(repo, reason, {"pool.py": giving, "taking.py": f"{taking}\n"}, "2024-03-01")
    bring_in(agent, repo)
    assert commits_in(on_edit(agent, "timeout_in_seconds", name="taking.py")) == [commits[0]]


@pytest.mark.parametrize("message", ["wip", "Update pool.py", "fix the tests", "More changes"])
def test_a_commit_that_says_nothing_is_not_told(agent, repo, commits, message):
    amend(repo, message, "'again'", "3", "2024-03-01")
    bring_in(agent, repo)
    assert on_edit(agent, "wait_for_connection") == ""


def test_a_subject_alone_can_say_what_lines_are_for(agent, repo, commits):
    amend(repo, "Support replicas that start slowly", "'again'", "3", "2024-03-01")
    bring_in(agent, repo)
    assert "Support replicas" in on_edit(agent, "wait_for_connection")


def test_a_commit_from_before_the_import_is_told_and_then_stored(agent, repo, commits):
    bring_in(agent, repo, limit=1)
    assert commits_in(on_edit(agent, "free_connections")) == [commits[0]]
    history.finish(60)
    assert "too slow" in agent.tool("get_memory", memory_id=commits[0])
    assert on_edit(agent, "free_connections") == ""


def test_what_a_person_has_retired_or_deleted_is_not_told(agent, repo, commits):
    bring_in(agent, repo)
    agent.tool("update_memory", memory_id=commits[0], valid_until="2024-06-01")
    agent.tool("delete_memory", memory_id=commits[1])
    assert on_edit(agent, "free_connections") == on_edit(agent, RETRY) == ""


def test_a_slow_answer_comes_with_the_next_event(agent, repo, commits, monkeypatch):
    bring_in(agent, repo)
    may_go_on, find = threading.Event(), explaining.commits
    monkeypatch.setattr(explaining, "commits", lambda *given: may_go_on.wait() and find(*given))
    monkeypatch.setattr(notes, "EDIT_SECONDS", 0.01)
    assert on_edit(agent, RETRY) == ""
    may_go_on.set()
    while not (told := tell(agent, "UserPromptSubmit", prompt="go on")):
        pass
    assert commits_in(told) == [commits[1]]


def test_commits_that_git_finds_too_late_come_with_the_next_step(agent, repo, commits, monkeypatch):
    bring_in(agent, repo)
    monkeypatch.setattr(history, "BLAME_SECONDS", 1e-6)
    assert on_edit(agent, "free_connections") == ""
    write(repo, {"pool.py": "# The edit is made meanwhile.\n"})
    history.finish(60)
    assert commits_in(on_read(agent)) == [commits[0]]
