"""Hooks use the store that the server's entry names, though their client does not pass that on."""

import json
import subprocess

import pytest

from memorygraph.agents.base import ServerEntry
from tests.agents.test_setup_clients import set_up

RULE = "Never use npm in this repository. Use pnpm."
START = {"hook_event_name": "SessionStart", "source": "startup"}
NPM = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "npm i"}}


def write_entry(file, **variables):
    entry = {"command": "memorygraph", "env": variables}
    file.write_text(json.dumps({"mcpServers": {"memorygraph": entry}}))


def run_hook(home, top, event, conversation, folder=None):
    """Run the line that `setup` wrote, with none of the entry's variables."""
    hooks = json.loads((top / ".claude/settings.json").read_text())["hooks"]
    folder = folder or home.project
    return subprocess.run(
        hooks[event["hook_event_name"]][0]["hooks"][0]["command"],
        shell=True,
        input=json.dumps(event | {"session_id": conversation, "cwd": str(home.project)}),
        env=home.env,
        cwd=folder,
        capture_output=True,
        text=True,
        check=True,
    ).stdout


def test_the_users_hooks_follow_the_entry_from_each_start(home):
    chosen = {"MEMORY_SQLITE_PATH": str(home.path / "work.db")}
    home.run("store", RULE, env=chosen)
    write_entry(home.path / ".claude.json", **chosen)
    set_up(home, "claude-code")
    assert "pnpm" in run_hook(home, home.path, START, "one")
    assert '"deny"' in run_hook(home, home.path, NPM, "one")

    write_entry(home.path / ".claude.json")
    assert "pnpm" not in run_hook(home, home.path, START, "two")
    assert run_hook(home, home.path, NPM, "two") == ""


def test_a_projects_hooks_read_a_relative_path_from_its_top(home):
    chosen = {"MEMORY_SQLITE_PATH": "./memory.db"}
    home.run("store", RULE, env=chosen)
    write_entry(home.project / ".mcp.json", **chosen)
    set_up(home, "claude-code", scope="project")
    (home.project / "src").mkdir()
    assert '"deny"' in run_hook(home, home.project, NPM, "one", home.project / "src")


def test_a_projects_entry_does_not_redirect_the_users_hooks(home):
    home.run("store", RULE)
    write_entry(home.path / ".claude.json", MEMORY_BACKEND="sqlite")
    write_entry(home.project / ".mcp.json", MEMORY_SQLITE_PATH="./memory.db")
    set_up(home, "claude-code")
    assert '"deny"' in run_hook(home, home.path, NPM, "one")


def test_doctor_names_hooks_that_were_set_up_before_the_entry_got_settings(home):
    set_up(home, "claude-code", scope="project")
    file = home.project / ".mcp.json"
    config = json.loads(file.read_text())
    config["mcpServers"]["memorygraph"]["env"] = {"MEMORY_SQLITE_PATH": "./memory.db"}
    file.write_text(json.dumps(config))
    assert "may use another store" in home.run("doctor", code=1).stdout
    set_up(home, "claude-code", scope="project")
    assert "may use another store" not in home.run("doctor", code=None).stdout


def test_setup_names_the_placeholders_that_hooks_cannot_fill_in(home):
    variables = {"MEMORY_SQLITE_PATH": "${HOME}/a.db", "NEO4J_PASSWORD": "${NEO4J_PASSWORD}"}
    write_entry(home.path / ".claude.json", **variables)
    assert "Write out MEMORY_SQLITE_PATH there" in " ".join(set_up(home, "claude-code").steps)
    assert "Write out MEMORY_SQLITE_PATH there" in home.run("doctor", code=1).stdout


def test_doctor_says_when_the_entry_has_another_store_than_the_shell(home):
    chosen = {"MEMORY_SQLITE_PATH": str(home.path / "work.db")}
    write_entry(home.path / ".claude.json", **chosen)
    set_up(home, "claude-code")
    assert "This shell uses another store" in home.run("doctor").stdout
    assert "another store" not in home.run("doctor", env=chosen).stdout


@pytest.mark.parametrize("flags", [["--backend", "neo4j"], ["--backend=neo4j"]])
def test_the_settings_of_an_entry(flags):
    variables = {"MEMORY_BACKEND": "sqlite", "NEO4J_PASSWORD": "pa$s", "NEO4J_URI": "{env:URI}"}
    entry = ServerEntry(["memorygraph", *flags], variables | {"LD_PRELOAD": "x"})
    assert entry.settings == {"MEMORY_BACKEND": "neo4j", "NEO4J_PASSWORD": "pa$s"}
    assert not ServerEntry([], {"MEMORY_TOOL_PROFILE": "extended"}).concerns_hooks
