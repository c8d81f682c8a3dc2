"""Importing the commits of real repositories, and asking why."""

import os
from datetime import UTC, datetime

import pexpect
import pytest

from memorygraph.errors import ValidationError
from memorygraph.importers import files
from memorygraph.importers.commits import importing
from memorygraph.importers.commits.importing import CommitOptions
from memorygraph.importers.sync import stored
from memorygraph.operations import why
from memorygraph.replies import file_history
from tests.repositories import change, git, repository, standing, titled, write
from tests.support import COMMAND

POOL = "Keep connections in a pool"
HANG = "Fix the hang after a failover"


@pytest.fixture
def repo(home):
    return repository(home.project)


def bring_in(agent, folder, **options):
    return files.import_history(agent, folder, CommitOptions(**options))


def arrows(agent):
    everything = agent.everything()
    titles = {memory["id"]: memory["title"] for memory in everything["memories"]}
    return {
        (titles[link["from_memory_id"]], link["type"], titles[link["to_memory_id"]])
        for link in everything["links"]
    }


def titles(agent, file, line=None, limit=12):
    return [
        memory.title for memory in why.story(agent, file, line and (line, line), limit).memories
    ]


def test_a_rebase_a_cherry_pick_and_a_new_wording_make_no_twin(agent, repo):
    change(repo, POOL)
    git(repo, "switch", "--create", "topic")
    change(repo, HANG, ["hang.py"], "2024-02-01")
    bring_in(agent, repo)
    assert titled(agent, HANG)["context"]["git_branch"] == "topic"
    assert titled(agent, POOL)["context"]["git_branch"] is None

    git(repo, "switch", "main")
    change(repo, "Log each slow query", ["log.py"], "2024-03-01")
    git(repo, "rebase", "main", "topic")
    assert bring_in(agent, repo).added_memories == 1
    assert titled(agent, HANG)["source"]["name"] == git(repo, "rev-parse", "HEAD").strip()

    git(repo, "switch", "main")
    git(repo, "cherry-pick", "-x", "topic")
    assert bring_in(agent, repo).added_memories == 0
    git(repo, "commit", "--amend", "--message", "Fix the freeze after a failover")
    bring_in(agent, repo)
    assert set(standing(agent)) == {POOL, "Log each slow query", "Fix the freeze after a failover"}


def test_commits_of_one_second_in_one_file_stay_apart(agent, repo):
    for message in (POOL, HANG):
        change(repo, message)
        bring_in(agent, repo, limit=1)
    assert set(standing(agent)) == {POOL, HANG}


def test_an_edit_made_here_outlives_a_new_wording(agent, repo):
    change(repo, POOL)
    bring_in(agent, repo)
    agent.tool("update_memory", memory_id=titled(agent, POOL)["id"], content="Ten are enough.")
    git(repo, "commit", "--amend", "--message", "Share connections between threads")
    bring_in(agent, repo)
    assert list(standing(agent).values()) == ["Ten are enough."]


def test_a_change_that_comes_back_after_its_revert_stands(agent, repo):
    change(repo, "Log each slow query", ["log.py"])
    first = change(repo, POOL)
    git(repo, "revert", "--no-edit", first)
    git(repo, "cherry-pick", first)
    assert [bring_in(agent, repo).added_memories for _ in range(2)] == [4, 0]
    assert len(agent.everything()["links"]) == 1


def test_links_are_found_by_subject_and_number_and_across_imports(agent, repo):
    bump = change(repo, "Bump httpx to 0.28")
    change(repo, f"{POOL} (#7)")
    change(repo, f'{HANG}\n\nFixes: 0123456789ab ("{POOL}")')
    change(repo, "Close idle connections too\n\nFollow-up to #7. Fixes #7.")
    change(repo, f"Send the proxy's header again\n\nA regression from {bump[:8]}.")
    bring_in(agent, repo, limit=3)
    assert arrows(agent) == set()
    bring_in(agent, repo)
    assert arrows(agent) == {
        (f"{POOL} (#7)", "CAUSES", HANG),
        ("Close idle connections too", "BUILDS_ON", f"{POOL} (#7)"),
        ("Bump httpx to 0.28", "CAUSES", "Send the proxy's header again"),
    }


def test_a_deleted_memory_stays_away_until_it_is_asked_for(agent, repo):
    first = change(repo, POOL)
    change(repo, f"{HANG}\n\nFixes: {first}")
    bring_in(agent, repo)
    agent.tool("delete_memory", memory_id=titled(agent, POOL)["id"])
    assert (bring_in(agent, repo).deleted, set(standing(agent))) == (1, {HANG})
    bring_in(agent, repo, restore_deleted=True)
    assert arrows(agent) == {(POOL, "CAUSES", HANG)}


def test_an_import_that_was_cut_short_is_completed(agent, repo, monkeypatch):
    def give_up(phase, done, total):
        raise InterruptedError

    monkeypatch.setattr(stored, "BATCH_RECORDS", 2)
    first = change(repo, POOL)
    change(repo, f"{HANG}\n\nFixes: {first}")
    change(repo, f"Close idle connections too\n\nFollow-up to {first}.")
    with pytest.raises(InterruptedError):
        files.import_history(agent, repo, CommitOptions(), give_up)
    assert arrows(agent) == {(POOL, "CAUSES", HANG)}
    bring_in(agent, repo)
    assert (agent.count(), len(agent.everything()["links"])) == (3, 2)


def test_capture_takes_recent_commits_and_brings_nothing_back(agent, repo):
    def capture():
        options = CommitOptions(since=datetime(2025, 1, 1, tzinfo=UTC), is_requested=False)
        return importing.bring_in(agent, repo, options).added_memories

    change(repo, POOL)
    git(repo, "commit", "--allow-empty", "--message", HANG)
    assert [capture(), capture()] == [1, 0]
    agent.tool("delete_memory", memory_id=titled(agent, HANG)["id"])
    assert capture() == 0
    assert bring_in(agent, repo).added_memories == 2


def test_bounds_dry_runs_and_unusual_repositories(agent, repo, tmp_path):
    assert bring_in(agent, repo).commits == 0
    with pytest.raises(ValidationError, match="not a folder in a Git repository"):
        bring_in(agent, tmp_path)
    change(repo, POOL, ["pool.py", "other.py"])
    (tmp_path / "message").write_bytes("Fix the café's menu".encode("latin-1"))
    write(repo, {os.fsdecode(b"men\xfc.py"): "x", "naïve name.py": "y"})
    git(repo, "add", "--all")
    git(repo, "-c", "i18n.commitEncoding=latin1", "commit", "-qF", tmp_path / "message")
    assert (bring_in(agent, repo, dry_run=True).added_memories, agent.count()) == (2, 0)

    bring_in(agent, repo, since=datetime(2024, 6, 1, tzinfo=UTC))
    (memory,) = agent.everything()["memories"]
    assert memory["title"] == "Fix the café's menu"
    assert memory["context"]["files_involved"] == ["men\ufffd.py", "naïve name.py"]
    assert titles(agent, repo / "naïve name.py", 1) == [memory["title"]]

    change(repo, HANG)
    git(tmp_path, "clone", "--depth", 1, repo.as_uri(), "shallow")
    assert bring_in(agent, tmp_path / "shallow").is_shallow
    assert titled(agent, HANG)["context"]["files_involved"] == []


def test_why_follows_a_file_and_a_line_through_a_rename(agent, repo):
    first = change(repo, POOL, ["pool.py", "gone.py"])
    change(repo, f"{HANG}\n\nFixes: {first}", day="2024-02-01")
    bring_in(agent, repo, limit=1)
    git(repo, "rm", "gone.py")
    git(repo, "mv", "pool.py", "db.py")
    change(repo, "wip", [], "2024-03-01")
    agent.store("Ten connections are enough.", context={"files_involved": ["db.py"]})
    file = repo / "db.py"
    assert titles(agent, file) == [HANG, "Ten connections are enough."]

    file.write_text(f"Not committed\n{file.read_text()}")
    assert titles(agent, file, 2) == [POOL, "Ten connections are enough."]
    for line, error in ((1, "has not been committed"), (9, "has only 3 lines")):
        with pytest.raises(ValidationError, match=error):
            titles(agent, file, line)

    bring_in(agent, repo)
    assert titled(agent, HANG)["context"]["files_involved"] == ["db.py"]
    told = file_history.told(why.story(agent, file, None, 12))
    assert "stale" not in told
    assert f"Mended by: {HANG} (2024-02-01, commit " in told
    assert f"Caused by: {POOL} (2024-01-01, commit {first[:10]})" in told


def test_the_commands(home, repo):
    first = change(repo, f"{POOL}\n\nA new \x1b[31mconnection for each order cost 40 ms.")
    change(repo, "wip")
    assert "import --git" in home.run("why", "pool.py").stderr
    assert "Add --git" in home.run("import", ".", "--limit", 5, code=2).stderr
    assert "--since" in home.run("import", "--git", "--since", "never", code=2).stderr
    assert "Left out: unfinished (1)." in home.run("import", "--git").stderr
    assert home.run("why", repo / "pool.py:1", cwd=home.path).stdout == (
        f"**2024-01-01 decision: {POOL}** (commit {first[:10]})\n"
        "    A new \\x1b[31mconnection for each order cost 40 ms.\n"
    )
    assert "There is no file" in home.run("why", "none.py", code=1).stderr


def test_commits_are_listed_undone_and_forgotten_by_their_source(home, repo):
    window = home.window()
    change(repo, HANG)
    change(repo, HANG, day="2024-01-02")
    own = window.store(HANG)
    for removal in ("undo", "forget"):
        assert bring_in(home.window(), repo).added_memories == 2
        assert home.run("list", "--source", "commit").stdout.count("Fix the hang") == 2
        assert window.data("review")["reviewed"] == 1
        home.run(removal, "--source", "commit", "--yes")
        assert [memory["id"] for memory in window.everything()["memories"]] == [own]


def test_setup_offers_the_import_and_never_makes_it_unasked(home, repo):
    change(repo, POOL)
    assert "memorygraph import --git" in home.run("setup", "cursor", "--yes").stderr
    assert home.window().count() == 0
    flags = ["--no-hooks", "--protocol", "none"]
    with pexpect.spawn(COMMAND, ["setup", "gemini", *flags], env=home.env, timeout=200) as terminal:
        for question in ("Make these changes", "Fill the memory"):
            terminal.expect(question)
            terminal.sendline("y")
        terminal.expect(pexpect.EOF)
    assert home.window().count() == 1
    assert "import --git" not in home.run("setup", "codex", "--yes").stderr
