"""What the caller's checkout says about a memory: that it is stale, or from another branch."""

import re
import subprocess
from pathlib import Path

import pytest

from memorygraph.repository import symbols
from tests import repositories
from tests.behaviour.test_notes import ids, prompt, read, short, tell

POOL = '''import os

MAX_SIZE = 10


class Pool:
    def take_one(self):
        """Take a connection."""
        return self.free.pop()

    def give_back(self, connection):
        self.free.append(connection)
'''
NOTE = "Pool.take_one must not block, and MAX_SIZE stays below the server's limit"


def git(*arguments):
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    return subprocess.check_output(["git", *author, *arguments], text=True).strip()


def commit(name, text):
    Path(name).write_text(text)
    git("add", ".")
    git("commit", "-m", f"Change {name}")


@pytest.fixture
def coder(home, agents):
    git("init", "-b", "main")
    commit("pool.py", POOL)
    return agents(home.settings())


def warning(agent, key):
    found = re.search(r"May be stale: (.*)\.", agent.tool("get_memory", memory_id=key))
    return found[1] if found else ""


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("import os\n", "import os\n\n\n# A comment\n", ""),
        ("\n", "\r\n", ""),
        ("Take a connection.", "Take the latest connection.", ""),
        ("append(connection)", "insert(0, connection)", ""),
        ("free.pop()", "free.pop(\n        )  # the latest", ""),
        ("free.pop()", "free.pop(0)", "Pool.take_one has changed in pool.py"),
        ("= 10", "= 20", "MAX_SIZE has changed in pool.py"),
        ("take_one", "take", "Pool.take_one is gone from pool.py"),
    ],
)
def test_only_a_change_to_the_named_code_warns(coder, old, new, said):
    key = coder.store(NOTE, context={"files_involved": ["pool.py"]})
    Path("pool.py").write_bytes(POOL.replace(old, new).encode())
    assert warning(coder, key) == said
    assert coder.data("recall_memories", query=NOTE)["stale"] == ({key: said} if said else {})


def test_a_memory_that_names_no_code_warns_when_little_of_its_file_is_left(coder):
    key = coder.store("Mind the limits here", context={"files_involved": ["pool.py"]})
    Path("pool.py").write_text(POOL.replace("10", "20") + "print(1)\n" * 50)
    assert warning(coder, key) == ""
    Path("pool.py").write_text("import os\nfrom elsewhere import *\n")
    assert warning(coder, key) == "pool.py has changed"
    Path("pool.py").unlink()
    assert warning(coder, key) == "pool.py was removed"


def test_code_is_followed_through_renames(coder):
    key = coder.store(NOTE, context={"files_involved": ["pool.py"]})
    Path("pool.py").rename("sockets.py")
    assert warning(coder, key) == ""
    commit("sockets.py", POOL)
    git("mv", "sockets.py", "net.py")
    commit("net.py", POOL)
    assert (warning(coder, key), read(coder, "net.py")) == ("", [key])
    Path("limits.py").write_text("MAX_SIZE = 10\n")
    Path("net.py").write_text(POOL.replace("MAX_SIZE = 10", ""))
    assert warning(coder, key) == ""
    Path("net.py").write_text(POOL.replace("pop()", "pop(0)"))
    assert warning(coder, key) == "Pool.take_one has changed in net.py"


def test_a_rewrite_follows_the_code_that_the_new_text_names(coder):
    key = coder.store(NOTE, title="The pool", context={"files_involved": ["pool.py"]})
    coder.tool("update_memory", memory_id=key, content="give_back never closes anything")
    Path("pool.py").write_text(POOL.replace("10", "20").replace("append", "add"))
    assert warning(coder, key) == "give_back has changed in pool.py"


def test_a_memory_of_release_1_0_is_judged_by_its_code_too(coder):
    context = {"files_involved": ["pool.py"], "git_commit": git("rev-parse", "HEAD")}
    context["file_digests"] = {"pool.py": "166a45670975c9a9"}
    coder.load([{"id": "old", "content": NOTE, "context": context, "project": str(Path.cwd())}])
    commit("pool.py", POOL + "\nprint(1)\n")
    assert warning(coder, "old") == ""
    commit("pool.py", POOL.replace("10", "20"))
    assert warning(coder, "old") == "MAX_SIZE has changed in pool.py"


@pytest.mark.parametrize(
    "source",
    [
        "func (p *Pool) takeOne(n int) error {\n\treturn BODY\n}\n",
        "export const takeOne = async (\n  n: number,\n) => {\n  return BODY;\n};\n",
        "class Pool {\n  public int takeOne(int n) {\n    return BODY;\n  }\n}\n",
        "static int\ntakeOne(int n)\n{\n  return BODY;\n}\n",
        "impl Pool {\n    pub fn takeOne(&self) -> u8 {\n        BODY\n    }\n}\n",
        "jobs:\n  takeOne:\n    run: BODY\n",
    ],
)
def test_definitions_are_found_in_other_languages(source):
    def digests(text):
        return symbols.digests("takeOne", symbols.code_lines(text))

    assert symbols.named_in("Mind takeOne.", symbols.code_lines(source)) == ["takeOne"]
    assert digests(source) != digests(source.replace("BODY", "OTHER"))
    assert digests(source) == digests(f"first = 1\n{source}\nlast = takeOne(2);\n")


MERGES = {
    "merge": [("merge", "--no-ff", "-m", "Merge", "idea")],
    "squash": [("merge", "--squash", "idea"), ("commit", "-m", "Squash")],
    "rebase": [("cherry-pick", "main..idea")],
}


@pytest.mark.parametrize("is_deleted", [False, True])
@pytest.mark.parametrize("way", MERGES)
def test_a_branchs_memory_counts_once_it_is_merged(coder, way, is_deleted):
    old = coder.store("Sessions are kept in Redis", type="decision")
    git("switch", "-c", "idea")
    new = coder.store("Sessions are kept in cookies", type="decision", supersedes=old)
    commit("sessions.py", "STORE = 'cookie'\n")
    commit("sessions.py", "STORE = 'signed cookie'\nAGE = 3\n")
    assert ids(tell(coder, "SessionStart")) == short(new)
    git("switch", "main")
    commit("other.py", "print(1)\n")
    standing, _, elsewhere = tell(coder, "SessionStart").partition("not merged")
    assert (ids(standing), ids(elsewhere)) == (short(old), short(new))
    assert prompt(coder, "Where are sessions kept?") == [old, new]
    assert "On the branch idea" in coder.tool("recall_memories", query="sessions")
    for command in MERGES[way]:
        git(*command)
    commit("sessions.py", "STORE = 'encrypted cookie'\n")
    if is_deleted:
        git("branch", "-D", "idea")
    assert "not merged" not in coder.tool("recall_memories", query="sessions")
    assert ids(tell(coder, "SessionStart")) == short(new)


def test_an_abandoned_branch_never_counts_and_the_main_branch_always_does(coder):
    git("branch", "older")
    git("switch", "-c", "idea")
    abandoned = coder.store("Sessions are kept in cookies")
    commit("sessions.py", "STORE = 'cookie'\n")
    git("switch", "main")
    git("branch", "-D", "idea")
    commit("other.py", "print(1)\n")
    coder.store("Sessions expire after a day")
    git("switch", "older")
    assert coder.data("recall_memories", query="sessions")["unmerged"] == {abandoned: "idea"}


def test_a_branch_that_goes_on_after_its_merge_is_judged_by_each_memorys_commit(coder):
    git("switch", "-c", "develop")
    commit("sessions.py", "STORE = 'cookie'\n")
    coder.store("Sessions are kept in cookies")
    git("switch", "main")
    git("merge", "--no-ff", "-m", "Merge", "develop")
    git("switch", "develop")
    commit("age.py", "AGE = 3\n")
    later = coder.store("Sessions expire after three days")
    git("switch", "main")
    assert coder.data("recall_memories", query="sessions")["unmerged"] == {later: "develop"}


def test_without_git_nothing_is_labelled_and_a_removal_is_still_seen(coder, monkeypatch):
    git("switch", "-c", "idea")
    commit("sessions.py", "STORE = 'cookie'\n")
    key = coder.store("Sessions are kept in cookies", context={"files_involved": ["sessions.py"]})
    git("switch", "main")
    monkeypatch.setenv("PATH", "")
    found = coder.data("recall_memories", query="sessions")
    assert (found["unmerged"], found["stale"]) == ({}, {key: "sessions.py was removed"})


def test_a_file_that_never_existed_is_not_said_to_be_removed(home, agent):
    repo = repositories.repository(home.project, {"old.py": "SIZE = 1\n"})
    repositories.commit(repo)
    repositories.commit(repositories.write(repo, {"old.py": None}))
    project = agent.project_of().name
    agent.load(
        {"id": name, "content": name, "project": project, "context": {"files_involved": [name]}}
        for name in ("old.py", "never.py")
    )
    assert agent.data("list_memories")["stale"] == {"old.py": "old.py was removed"}
