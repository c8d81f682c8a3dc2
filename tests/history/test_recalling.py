"""What a recall adds from the checkout: why lines are so, and the likely files."""

import re

import pytest

from memorygraph.errors import ValidationError
from tests import repositories
from tests.history.support import BEGIN, POOL, amend, bring_in, commit
from tests.repositories import git, write

HANG = "Fix the hang after a failover"
REPORT = "Checkout hangs after a failover\nEvery order waits for ever once the database moves."


@pytest.fixture
def shop(agent, repo):
    commit(repo, BEGIN, {"pool.py": POOL})
    amend(repo, HANG, "(waiting_time)", "(waiting_time, 2)", "2024-02-01")
    others = {
        "money/rounding.go": "func (p *Price) RoundHalfEven() {}\n",
        "money/tax.c": "static int\ntax_of_order(int total)\n{\n}\n",
        "shipping/labels.ts": "export const width = 10\n",
        "tests/test_failover.py": "def test_hang(): ...\n",
    }
    commit(repo, "Add prices and their taxes", others, "2024-03-01")
    bring_in(agent, repo)
    return repo


def likely(agent, query, **more):
    reply = agent.tool("recall_memories", query=query, **more)
    found = re.search("^Likely files: (.*)", reply, re.MULTILINE)
    return found[1].split(", ") if found else []


def test_lines_are_answered_as_why_does(agent, shop):
    write(shop, {"pool.py": "import os\n" + (shop / "pool.py").read_text()})
    lines = agent.tool("recall_memories", files=["pool.py:4"]).splitlines()
    assert lines[:3] == [
        "**Found 2 relevant memories:**",
        "",
        "Why pool.py:4 is as it is, oldest first:",
    ]
    assert re.findall(r"\*\*\S+ (\w+):", "\n".join(lines[3:])) == ["decision", "fix"]
    assert HANG not in agent.tool("recall_memories", files=[f"{shop / 'pool.py'}:7-8"])
    assert HANG in agent.tool("recall_memories", files=["pool.py:8-1"])

    both = agent.tool("recall_memories", query="prices and taxes", files=["pool.py:4"])
    assert both.startswith("**Found ")
    assert both.index(HANG) < both.index("Add prices and their taxes")


def test_a_line_that_is_not_there_does_not_cost_the_answer(agent, shop):
    with pytest.raises(ValidationError, match="has only 7 lines"):
        agent.tool("recall_memories", files=["pool.py:99"])
    reply = agent.tool("recall_memories", query="hang after a failover", files=["pool.py:99"])
    assert "has only 7 lines" in reply
    assert HANG in reply


@pytest.mark.parametrize(
    ("more", "first"),
    [
        ("", "pool.py"),
        ("`RoundHalfEven` hangs: ", "money/rounding.go"),
        ("tax_of_order() hangs: ", "money/tax.c"),
        ("At shipping/labels.ts: ", "shipping/labels.ts"),
    ],
)
def test_a_report_gets_the_likely_files(agent, shop, more, first):
    files = likely(agent, more + REPORT)
    assert files[0] == first
    assert "pool.py" in files
    assert "tests/test_failover.py" not in files


def test_a_report_gets_no_bare_titles(agent, shop):
    for day in range(1, 13):
        reason = f"Case {day}: " + "orders waited for ever once the database had moved. " * 9
        commit(shop, f"{HANG}, part {day}\n\n{reason}", {"pool.py": str(day)}, f"2024-04-{day:02}")
    bring_in(agent, shop)
    reply = agent.tool("recall_memories", query=REPORT)
    assert 1 < reply.count("Match: ") == reply.count("Content: ") < 12
    assert "more not shown" in reply


def test_only_files_that_exist_are_likely(agent, shop):
    (shop / "pool.py").unlink()
    assert "pool.py" not in likely(agent, REPORT)


def test_other_questions_get_no_files(agent, shop, tmp_path):
    assert likely(agent, "why do we keep connections in a pool?") == []
    assert likely(agent, REPORT, as_of="2024-02-02") == []
    git(tmp_path, "init", "other")
    write(tmp_path / "other", {"pool.py": POOL})
    git(tmp_path / "other", "add", ".")
    other = agent.beside(tmp_path / "other")
    other.store(HANG, context={"files_involved": ["pool.py"]})
    assert likely(other, REPORT) == []


def test_commits_of_one_second_are_told_in_their_order(home):
    repo = repositories.repository(home.project)
    subjects = [f"Fix the leak in worker {n}" for n in range(6)]
    for subject in subjects:
        repositories.change(repo, subject)
    home.run("import", "--git")
    assert [memory["title"] for memory in home.json("why", "pool.py")["memories"]] == subjects
