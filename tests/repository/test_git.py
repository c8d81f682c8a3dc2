"""The checkouts and the Git settings that people have."""

import re
import subprocess
import time
import uuid

import pytest

from memorygraph.importers import files
from memorygraph.importers.commits.importing import CommitOptions
from memorygraph.operations import why
from tests.behaviour.test_capture import Talk, choose
from tests.repositories import change, commit, git, repository, titled, write
from tests.repository.test_checkout import NOTE, POOL, warning

ABOUT_POOL = {"files_involved": ["pool.py"]}
FIX = "Fix the hang after a failover\n\nConnections pointed at the old primary, so test each first."


@pytest.fixture
def shop(each_git, home):
    commit(repository(home.project, {"pool.py": POOL}))
    return home.project


@pytest.fixture
def agent(home, agents):
    return agents(home.settings())


def opening(agent, folder):
    return Talk(agent, folder, uuid.uuid4().hex).start()


def stands(agent, folder, words):
    """Whether a conversation is told something, and not as another branch's."""
    return bool(
        re.search(rf"{words} \(ID: \S+\)$(?!\n  On the branch)", opening(agent, folder), re.M)
    )


def decide(agent, folder, content, **more):
    return agent.beside(folder).store(content, type="decision", **more)


def worktree(root, path, branch="try"):
    git(root, "worktree", "add", "-b", branch, path)
    return path


def jj(folder, *arguments):
    subprocess.run(["jj", *map(str, arguments)], cwd=folder, check=True, capture_output=True)


@pytest.mark.slow
def test_a_reftable_has_branches_renames_commits_and_handoffs(newest_git, home, agent):
    root = home.project
    git(root, "init", "--initial-branch", "main", "--ref-format=reftable")
    commit(write(root, {"pool.py": POOL}))
    key = agent.store(NOTE, context=ABOUT_POOL)
    git(root, "mv", "pool.py", "connections.py")
    commit(root)
    assert warning(agent, key) == ""

    choose(home, capture=True)
    git(root, "switch", "--create", "kafka")
    decide(agent, root, "Jobs go through Kafka")
    talk = Talk(agent, root, "one")
    talk.ask()
    talk.edit("jobs.py", "import kafka\n")
    git(root, "add", "--all")
    git(root, "commit", "--message", FIX)
    talk.stop()
    assert titled(agent, "Fix the hang after a failover")
    assert "on the branch kafka" in opening(agent, root)
    git(root, "switch", "main")
    assert not stands(agent, root, "Kafka")
    assert "handoff" not in opening(agent, root)


@pytest.mark.parametrize("is_merged", [False, True])
def test_a_removed_worktree_leaves_only_what_was_merged(shop, agent, is_merged):
    old = decide(agent, shop, "Sessions live in Postgres")
    other = worktree(shop, shop.with_name("try"))
    decide(agent, other, "Sessions live in Redis", supersedes=old)
    commit(write(other, {"sessions.py": "import redis\n"}))
    if is_merged:
        git(shop, "merge", "--squash", "try")
        commit(shop)
    git(shop, "worktree", "remove", other)
    git(shop, "branch", "-D", "try")
    commit(write(shop, {"later.py": "x = 1\n"}))
    assert [stands(agent, shop, name) for name in ("Redis", "Postgres")] == [
        is_merged,
        not is_merged,
    ]


def test_a_call_follows_claude_into_its_worktree(shop, agent):
    there = worktree(shop, shop / ".claude/worktrees/try")
    write(there, {"pool.py": POOL.replace("= 10", "= 20")})
    context = {"files_involved": [str(there / "pool.py")]}
    for given in ({"content": "Use twenty"}, {"content": NOTE, "context": context}):
        tool = {"tool_name": "mcp__memorygraph__store_memory", "tool_input": given}
        assert Talk(agent, there, "one").event("PreToolUse", **tool) == ""
        key = agent.store(**given)
        assert agent.memory(key)["context"]["git_branch"] == "try"
    assert agent.memory(key)["context"]["files_involved"] == ["pool.py"]
    assert warning(agent.beside(there), key) == ""
    assert agent.memory(agent.store("Here"))["context"]["git_branch"] == "main"


def test_a_failure_of_git_is_no_answer_and_the_doctor_says_so(shop, home):
    window = home.window()
    git(shop, "switch", "--create", "kafka")
    key = window.store(NOTE, context=ABOUT_POOL)
    git(shop, "mv", "pool.py", "connections.py")
    commit(shop)
    git(shop, "switch", "main")
    git(shop, "merge", "kafka")
    # Git refuses this as it refuses a repository of another owner.
    git(shop, "config", "core.repositoryformatversion", "99")
    found = window.data("get_memory", memory_id=key)
    assert (found["unmerged"], found["stale"]) == ({}, {})
    assert "Git could not read" in home.run("doctor", code=None).stdout


@pytest.mark.parametrize(
    "setting",
    [
        "color.ui=always",
        "submodule.recurse=true",
        "blame.ignoreRevsFile=missing",
        "log.showRoot=false",
        "i18n.logOutputEncoding=ISO-8859-1",
    ],
)
def test_a_persons_settings_change_no_answer(each_git, home, agent, setting, monkeypatch):
    root = repository(home.project, {"pool.py": POOL, "docs/adr/0001-poll.md": "# 1. Poll\n\nSo."})
    commit(root, date="2020-02-03")
    change(root, FIX.replace("hang", "café's hang"))
    key = agent.store(NOTE, context=ABOUT_POOL)
    git(root, "config", *setting.split("="))
    monkeypatch.setenv("GIT_OBJECT_DIRECTORY", str(home.path))

    files.import_file(agent, root)
    assert titled(agent, "Poll")["valid_from"].startswith("2020-02-03")
    files.import_history(agent, root, CommitOptions())
    assert titled(agent, "Fix the café's hang after a failover")
    assert why.story(agent, root / "pool.py", (1, 1), 5).total
    write(root, {"pool.py": "import os\n", "moved.py": POOL})
    assert warning(agent, key) == ""


def test_a_partial_clone_keeps_its_dates_and_renames(each_git, home, agent, tmp_path):
    texts = {"pool.py": POOL, "notes.md": POOL + "a", "docs/adr/0001-poll.md": "# 1. Poll\n\nSo."}
    origin = repository(tmp_path / "origin", texts)
    commit(origin, date="2020-02-03")
    git(origin, "config", "uploadpack.allowFilter", "true")
    clone = tmp_path / "clone"
    git(tmp_path, "clone", origin.as_uri(), "full")
    key = agent.beside(tmp_path / "full").store("Mind the limits", context=ABOUT_POOL)
    git(origin, "mv", "pool.py", "connections.py")
    commit(write(origin, {"notes.md": None, "edited.md": POOL + "b"}))
    git(tmp_path, "clone", "--filter=blob:none", origin.as_uri(), clone)

    assert warning(agent.beside(clone), key) == ""
    files.import_file(agent, clone / "docs")
    assert titled(agent, "Poll")["valid_from"].startswith("2020-02-03")


def test_what_is_not_checked_out_was_not_removed(shop, agent, tmp_path):
    commit(repository(tmp_path / "library", {"pool.py": POOL}))
    git(shop, "-c", "protocol.file.allow=always", "submodule", "add", tmp_path / "library", "lib")
    commit(write(shop, {"api/pool.py": POOL, "web/a.js": "1"}))
    keys = [
        agent.store(NOTE, context={"files_involved": [name]})
        for name in ("lib/pool.py", "api/pool.py")
    ]
    other = worktree(shop, shop.with_name("try"))
    git(other, "sparse-checkout", "set", "web")
    assert not [*other.glob("*/pool.py")]
    assert [warning(agent.beside(other), key) for key in keys] == ["", ""]


def test_work_on_a_detached_head_counts_once_it_has_landed(shop, agent):
    git(shop, "switch", "--detach")
    tip = change(shop, "Use Kafka", ["jobs.py"])
    decide(agent, shop, "Jobs go through Kafka")
    assert stands(agent, shop, "Kafka")
    git(shop, "switch", "main")
    assert not stands(agent, shop, "Kafka")
    git(shop, "merge", tip)
    assert stands(agent, shop, "Kafka")


def test_a_branch_that_takes_an_abandoned_ones_name_revives_nothing(shop, agent):
    git(shop, "switch", "--create", "fix")
    change(shop, "Use Kafka", ["jobs.py"])
    decide(agent, shop, "Jobs go through Kafka")
    git(shop, "switch", "main")
    git(shop, "branch", "-D", "fix")
    # Git's logs count in whole seconds.
    time.sleep(1.1)
    git(shop, "switch", "--create", "fix")
    commit(write(shop, {"other.py": "x = 1\n"}))
    decide(agent, shop, "Use tabs")
    assert [stands(agent, shop, words) for words in ("Kafka", "tabs")] == [False, True]
    git(shop, "switch", "main")
    git(shop, "merge", "fix")
    assert [stands(agent, shop, words) for words in ("Kafka", "tabs")] == [False, True]


def test_a_renamed_branch_is_followed(shop, agent):
    git(shop, "switch", "--create", "try")
    commit(write(shop, {"jobs.py": "import kafka\n"}))
    decide(agent, shop, "Jobs go through Kafka")
    git(shop, "branch", "--move", "kafka")
    assert stands(agent, shop, "Kafka")
    git(shop, "switch", "main")
    assert not stands(agent, shop, "Kafka")


def test_a_detached_worktree_is_judged_by_its_next_commit(shop, agent):
    git(shop, "worktree", "add", "--detach", other := shop.with_name("try"))
    decide(agent, other, "Jobs go through Kafka")
    commit(write(shop, {"other.py": "x = 1\n"}))
    commit(write(other, {"jobs.py": "import kafka\n"}))
    assert [stands(agent, folder, "Kafka") for folder in (other, shop)] == [True, False]
    git(shop, "merge", "--no-edit", git(other, "rev-parse", "HEAD").strip())
    assert stands(agent, shop, "Kafka")


@pytest.mark.slow
def test_a_change_of_jujutsu_counts_where_it_is(newest_git, home, agent):
    root = home.project
    commit(repository(root, {"pool.py": POOL}))
    old = decide(agent, root, "The cache is Redis")
    jj(root, "git", "init", "--colocate")
    jj(root, "commit", "--message", "Begin")
    jj(root, "new", "main")
    time.sleep(1.1)
    write(root, {"cache.py": "import memcache\n"})
    decide(agent, root, "The cache is Memcached", supersedes=old)
    jj(root, "commit", "--message", "Use Memcached")
    assert stands(agent, root, "Memcached")
    jj(root, "new", "main")
    assert [stands(agent, root, words) for words in ("Redis", "Memcached")] == [True, False]


def test_a_file_that_is_named_from_a_subfolder_is_kept_by_its_whole_path(shop, agent):
    write(shop, {"deep/keys.py": "KEYS = 1\n"})
    given = {"files_involved": ["keys.py", "../pool.py", "*.ts", "planned.py"]}
    key = agent.beside(shop / "deep").store("Mind the keys", context=given)
    kept = ["deep/keys.py", "pool.py", "*.ts", "planned.py"]
    assert agent.memory(key)["context"]["files_involved"] == kept


@pytest.mark.slow
def test_a_workspace_of_jujutsu_belongs_to_its_repository(newest_git, home, agent):
    root, other = home.project, home.path / "second"
    commit(repository(root, {"pool.py": POOL}))
    jj(root, "git", "init", "--colocate")
    jj(root, "workspace", "add", other)
    decide(agent, root, "Use tabs")
    jj(root, "commit", "--message", "Go on")
    decide(agent, other, "Use make")
    for folder in (root, other):
        assert all(stands(agent, folder, words) for words in ("Use tabs", "Use make"))


def test_dotfiles_and_an_empty_git_folder_are_no_repository(each_git, home, agent):
    commit(repository(home.path, {".profile": ""}))
    notes = write(home.path / "notes", {"tabs.md": "# Tabs\n\nUse them."})
    sandboxed = write(home.path / "sandbox", {"make.md": "# Make\n\nUse it."})
    (sandboxed / ".git").mkdir()
    for folder in (notes, sandboxed):
        files.import_file(agent, folder)
    assert [memory["project"] for memory in agent.everything()["memories"]] == [None, None]


def test_a_file_is_told_from_above_its_repository_and_from_its_submodule(shop, agent, tmp_path):
    commit(repository(tmp_path / "library", {"pool.py": POOL}))
    git(shop, "-c", "protocol.file.allow=always", "submodule", "add", tmp_path / "library", "lib")
    commit(shop)
    ferry = repository(tmp_path / "code/ferry", {"pool.py": POOL})
    commit(ferry)
    decide(agent, shop, "Keep it under ten", context={"files_involved": ["lib/pool.py"]})
    decide(agent, ferry, "Tides are in UTC", context=ABOUT_POOL)

    def read(folder, file):
        tool = {"tool_name": "Read", "tool_input": {"file_path": str(file)}}
        return Talk(agent, folder, uuid.uuid4().hex).event("PreToolUse", **tool)

    assert "under ten" in read(shop / "lib", shop / "lib/pool.py")
    assert "UTC" in (told := read(ferry.parent, ferry / "pool.py"))
    assert "under ten" not in told
