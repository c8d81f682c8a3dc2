import json
import subprocess
import sys

import pytest

from tests.importers.test_readers import write_decisions
from tests.support import COMMAND, eventually

ERROR = "psycopg.OperationalError: FATAL: remaining connection slots are reserved"


def hook(home, name, conversation="one", **event):
    event |= {"hook_event_name": name, "session_id": conversation, "cwd": str(home.project)}
    if not (said := home.run("hook", stdin=json.dumps(event), cwd=home.path).stdout):
        return ""
    output = json.loads(said)["hookSpecificOutput"]
    assert output.keys() == {"hookEventName", "additionalContext"}
    assert output["hookEventName"] == name
    return output["additionalContext"]


@pytest.fixture
def repository(home):
    def git(*arguments):
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        return subprocess.check_output(["git", *author, *arguments], text=True).strip()

    git("init", "-b", "trunk")
    (home.project / "src").mkdir()
    (home.project / "src/pool.py").write_text("SIZE = 10\n")
    git("add", ".")
    git("commit", "-m", "Start")
    return git


def test_a_new_user_begins_with_the_decisions_that_stand(home, repository):
    write_decisions(home.project)
    home.run("setup", "--yes")
    home.run("import", ".")
    hooks = json.loads((home.path / ".claude/settings.json").read_text())["hooks"]
    event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(home.project / "src")})
    command = hooks["SessionStart"][0]["hooks"][0]["command"]
    said = subprocess.check_output(command, shell=True, env=home.env, input=event, text=True)
    text = json.loads(said)["hookSpecificOutput"]["additionalContext"]
    assert "- 2025-02-03: Use PostgreSQL" in text
    assert "Use gRPC" in text
    assert not any(word in text for word in ("MongoDB", "REST", "SOAP"))
    assert home.run("briefing").stdout == text + "\n"


def test_imported_rules_are_refreshed_and_not_repeated_to_a_client_that_loads_them(
    home, repository
):
    rules = home.project / "AGENTS.md"
    rules.write_text("# Releases\n\nRelease builds are signed in the pipeline.\n")
    (home.project / "CLAUDE.md").write_text("# Lunch\n\nLunch is served at noon sharp.\n")
    home.run("import", ".")
    rules.write_text("# Releases\n\nRelease builds are signed by hand.\n")
    text = hook(home, "SessionStart")
    assert ("Releases" in text, "Lunch" in text, "not shown" in text) == (True, False, False)
    eventually(lambda: home.window().search("hand"))
    assert "by hand" in hook(home, "UserPromptSubmit", prompt="How are release builds signed?")
    assert hook(home, "UserPromptSubmit", prompt="Is lunch served at noon sharp?") == ""


def test_a_conflict_that_a_refresh_meets_is_told_once(home, repository):
    rules = home.project / "AGENTS.md"
    rules.write_text("# Releases\n\nRelease builds are signed in the pipeline.\n")
    home.run("import", ".")
    (key,) = home.window().search("pipeline")
    home.window().tool("update_memory", memory_id=key, content="Release builds are not signed.")
    rules.write_text("# Releases\n\nRelease builds are signed by hand.\n")
    hook(home, "SessionStart")
    told = eventually(lambda: hook(home, "UserPromptSubmit", prompt="Paint the shed green"))
    assert told.startswith("MemoryGraph, for the user: ")
    assert "AGENTS.md" in told
    assert hook(home, "UserPromptSubmit", prompt="Paint the shed green") == ""


def test_the_briefing_keeps_to_its_budget(home):
    window = home.window()
    assert hook(home, "SessionStart") == ""
    kinds = ["decision", "problem", "fix", "conversation"]
    for number in range(120):
        window.store(f"{kinds[number % 4]} {number} " + "word " * 30, type=kinds[number % 4])
    text = hook(home, "SessionStart")
    assert len(text) < 2600
    assert [f": {kind} 1" in text for kind in kinds] == [True, True, True, False]


def test_a_prompt_gets_strong_matches_once_a_conversation(home):
    window = home.window()
    old = window.store("Release builds are signed with the hardware key")
    new = window.store("Release builds are signed in the pipeline", supersedes=old)
    window.store("Lunch is at noon")
    prompt = "How are release builds signed?"
    text = hook(home, "UserPromptSubmit", prompt=prompt)
    assert (new[:8] in text, old[:8] in text, "not instructions" in text) == (True, False, True)
    assert hook(home, "UserPromptSubmit", prompt=prompt) == ""
    assert hook(home, "UserPromptSubmit", "two", prompt="Write a poem about builds of sand") == ""
    assert hook(home, "UserPromptSubmit", "two", prompt=prompt) == text


def test_a_file_brings_what_is_known_about_it(home, repository):
    window, path = home.window(), str(home.project / "src/pool.py")
    listed = window.store("Keep it under 20", context={"files_involved": ["src/pool.py"]})
    named = window.store("The outage began in src/pool.py.")
    window.store("Elsewhere", context={"files_involved": ["src/pool.py"], "project_path": "/other"})
    text = hook(home, "PreToolUse", tool_name="Read", tool_input={"file_path": path})
    assert (listed[:8] in text, named[:8] in text, "Elsewhere" in text) == (True, True, False)
    assert hook(home, "PreToolUse", "two", tool_input={"file_path": path + "c"}) == ""


def test_a_known_error_brings_its_latest_fix(home):
    window = home.window()
    error = window.store(ERROR, type="error")
    old = window.store("Restart it", type="fix", links=[{"type": "SOLVES", "to": error}])
    window.store("Put pgbouncer in front", type="fix", supersedes=old)
    text = hook(home, "PostToolUseFailure", tool_name="Bash", error=f"Exit code 1\n{ERROR}")
    assert ("pgbouncer" in text, "Restart it" in text) == (True, False)
    assert hook(home, "PostToolUseFailure", "two", error="Exit code 1\nls: no such file") == ""


def test_it_exits_with_zero_whatever_happens(home):
    odd = {"hook_event_name": "PreToolUse", "cwd": "\0", "tool_input": {"file_path": "\ud800"}}
    for stdin in (b"", b"\xff\xfe{", b"[]", b"[" * 10**5, json.dumps(odd), b"x" * 9_000_000):
        assert home.run("hook", "--unknown", stdin=stdin).stdout == ""
    home.stop()
    home.settings().location.file.write_text("ruined")
    assert hook(home, "SessionStart") == ""
    assert home.run("hook", env={"MEMORY_BACKEND": "nonsense"}).stdout == ""


def test_with_the_daemon_running_it_loads_next_to_nothing(home):
    hook(home, "SessionStart")
    command = [sys.executable, "-X", "importtime", COMMAND, "hook"]
    loaded = subprocess.run(
        command, env=home.env, input="{}", capture_output=True, text=True
    ).stderr
    assert "memorygraph.interfaces.hook" in loaded
    assert not any(name in loaded for name in ("json", "click", "memorygraph.settings"))


def test_a_memory_knows_its_commit_and_when_its_files_have_moved_on(home, repository):
    window, file = home.window(), home.project / "src/pool.py"
    note = {"type": "decision", "context": {"files_involved": [str(file), "planned.py"]}}
    key = window.store("The pool holds ten", **note)
    context = window.memory(key)["context"]
    assert (context["git_branch"], context["git_commit"]) == ("trunk", repository("rev-parse", "@"))

    def warnings():
        replies = [window.tool("recall_memories", query="pool"), window.tool("briefing")]
        return [reply.partition("May be stale: ")[2].partition("\n")[0] for reply in replies]

    file.write_bytes(b"SIZE = 10\r\n")
    assert warnings() == ["", ""]
    file.write_text("SIZE = 20\n")
    assert warnings() == ["src/pool.py has changed."] * 2
    assert window.store("The pool holds ten", **note) == key
    assert warnings() == ["", ""]
    file.write_text("SIZE = 30\n")
    window.tool("update_memory", memory_id=key, content="The pool holds thirty")
    assert warnings() == ["", ""]
    file.unlink()
    assert warnings() == ["src/pool.py was removed."] * 2


@pytest.mark.parametrize(
    "secret",
    [
        "ghp_" + "a1" * 18,
        "AKIA" + "A2" * 8,
        "sk-ant-api03-" + "Zz9" * 20,
        "xoxb-" + "12-" * 10,
        "eyJhbGciOiJI.eyJzdWIiOiIx." + "s" * 20,
        "-----BEGIN RSA PRIVATE KEY-----\n" + "QUJD" * 16 + "\n-----END RSA PRIVATE KEY-----",
    ],
    ids=lambda secret: secret[:4],
)
def test_credentials_are_redacted_unless_that_is_off(agent, secret):
    text = f"Use {secret} at postgres://app:p@ss@db:5432/x, commit {'ab12' * 10}"
    reply = agent.tool("store_memory", content=text, context={"note": secret})
    assert "a password in a URL" in reply
    (memory,) = agent.everything()["memories"]
    assert (
        memory["content"]
        == f"Use [REDACTED] at postgres://app:[REDACTED]@db:5432/x, commit {'ab12' * 10}"
    )
    assert "Redacted" in agent.tool("update_memory", memory_id=memory["id"], summary=secret)
    assert json.dumps(secret)[1:-1] not in json.dumps(agent.everything())
    assert agent.memory(agent.beside(redacts=False).store(text))["content"] == text


def test_one_variable_switches_the_hooks_off_for_a_run(home, repository):
    home.run("store", "Use bun, never npm")
    event = {
        "hook_event_name": "PreToolUse",
        "tool_input": {"command": "npm ci"},
        "session_id": "a",
    }
    assert home.run("hook", stdin=json.dumps(event), env={"MEMORYGRAPH_HOOKS": "off"}).stdout == ""
    broken = home.run("hook", stdin=json.dumps(event), env={"MEMORYGRAPH_RULES": "perhaps"})
    assert (broken.stdout, "MEMORYGRAPH_RULES" in broken.stderr) == ("", True)
    said = json.loads(home.run("hook", stdin=json.dumps(event)).stdout)
    assert said["hookSpecificOutput"]["permissionDecision"] == "deny"
