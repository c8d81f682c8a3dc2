"""With only what `setup` writes, each client stores, recalls and hears every hook."""

import json
import os
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from tests.clients import past
from tests.clients.handover import PROMPT
from tests.clients.programs import PROGRAMS
from tests.support import ROOT, tool_path

pytestmark = pytest.mark.clients

# What the model must receive after it stores, recalls and reads.
BROUGHT_BY_STEPS = ("stored successfully", "Floats drift", "AT_READ")


def converse(folder, *arguments, script="conversation"):
    tool_path("clients")
    for name in ("home", "project", "tmp"):
        (folder / name).mkdir()
    env = {
        "HOME": folder / "home",
        "TMPDIR": folder / "tmp",
        "PATH": f"/usr/bin:/bin:/usr/sbin:/sbin:{Path(shutil.which('node')).parent}",
        "LANG": "C.UTF-8",
        "SHELL": "/bin/bash",
        "PYTHONPATH": ROOT,
        "HF_HUB_OFFLINE": "1",
        # A client that dropped this would open a second store.
        "MEMORYGRAPH_HOME": folder / "elsewhere",
        "MEMORY_EMBEDDING_MODEL": tool_path("model"),
    }
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    offline = ["unshare", "--net", *as_root, "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    command = [*offline, sys.executable, "-m", f"tests.clients.{script}", *arguments]
    done = subprocess.run(command, env=env, cwd=folder / "project", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    (folder / "outcome.json").write_text(done.stdout)
    return json.loads(done.stdout)


@pytest.mark.parametrize("scope", ["user", "project"])
@pytest.mark.parametrize("client", PROGRAMS)
def test_a_conversation(tmp_path, client, scope):
    outcome = converse(tmp_path, client, scope)
    first, last = outcome["requests"][0], outcome["requests"][-1]
    assert "Start here. Find memories" in first, "the tools are there from the first request"
    assert (first.count("AT_START"), first.count("AT_PROMPT")) == (1, 1)
    for step, text in enumerate(BROUGHT_BY_STEPS):
        before, after = outcome["requests"][step : step + 2]
        assert after.count(text) > before.count(text), text
    # On a busy machine, the notes on an edit come with the step after it.
    before_edits = outcome["requests"][len(BROUGHT_BY_STEPS)]
    for text in ("AT_EDIT", "AT_LINES", "AT_FAILURE"):
        assert (before_edits.count(text), last.count(text)) == (0, 1), text
    assert outcome["edited"] == "RATE = 2\n"
    assert "Money is in cents" in outcome["briefing"], "it is in this store, and this project"
    assert "Releases are cut" in outcome["briefing"], "deleting needs a person's consent"
    assert outcome["has_daemon"]
    # Codex runs the agent's own `memorygraph recall` in a sandbox.
    assert ("sandbox, which" if client == "codex" else "1. Releases are cut") in last


@pytest.mark.parametrize(("first", "second"), [("claude-code", "codex"), ("opencode", "gemini")])
def test_work_in_one_client_opens_the_next_conversation_in_another(tmp_path, first, second):
    outcome = converse(tmp_path, first, second, script="handover")
    opening = outcome["second"][0]
    assert PROMPT in opening
    assert "Edited: rates.py, fees.py, taxes.py" in opening
    assert "Left to do: I still need to port the invoices." in opening
    assert "to fix FileNotFoundError" in outcome["fixes"]
    # A headless OpenCode leaves as soon as its first turn ends.
    if first != "opencode":
        assert "passed only after several attempts" in outcome["first"][-1]


@pytest.mark.parametrize(("first", "second"), list(pairwise([*PROGRAMS, "claude-code"])))
def test_a_correction_in_one_client_stops_the_command_in_another(tmp_path, first, second):
    outcome = converse(tmp_path, first, second, script="correction")
    assert "may hold a lasting rule" in outcome["first"][0]
    assert "Forbids: npm" in outcome["first"][1]
    asked, stopped, again = outcome["second"]
    assert "The lock file is bun" in asked
    assert "stopped this command once" not in asked
    assert "stopped this command once" in stopped
    assert again.count("stopped this command once") == stopped.count("stopped this command once")
    assert outcome["ran"] == "install -D ky\n"


@pytest.mark.parametrize("client", ["claude-code", "codex", "gemini"])
def test_a_clients_own_transcript_is_imported(tmp_path, client):
    outcome = converse(tmp_path, client, script="past")
    texts = {memory["type"]: memory["content"] for memory in outcome["memories"]}
    assert texts["general"] == past.RULE
    assert "KeyError: 'LEDGER_HOME'" in texts["error"]
    assert f"`LEDGER_HOME=. {past.CHECK}` passed" in texts["fix"]
    assert texts["task"].startswith(f"Asked: {past.PROMPT}\n")
    assert "Edited: fees.py" in texts["task"]
    assert "Left to do: I still need to port the invoices." in texts["task"]
    assert "FROM_A_HOOK" not in json.dumps(texts)
    assert [report["added_memories"] for report in outcome["reports"]] == [4, 0]
    assert outcome["reports"][0]["unknown_rows"] == 0
