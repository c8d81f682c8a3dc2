"""What `setup` writes for each client, beyond the entry itself, and how it proves that."""

import json
import os
import re
import subprocess
import sys
import tomllib

import pytest

from memorygraph.agents import clients, launch
from memorygraph.agents.base import Tools
from memorygraph.agents.launch import Launch
from memorygraph.agents.setup.plan import SetupPlan
from memorygraph.interfaces.mcp.tools import CYPHER
from tests.support import COMMAND, ROOT

ASKED_FIRST = [name for name, tool in CYPHER.items() if tool.needs_consent]
TOOLS = Tools([name for name in CYPHER if name not in ASKED_FIRST], ASKED_FIRST)


def set_up(home, *names, scope="user", remove=False, allows=True):
    """As `setup` does, without starting the server."""
    plan = SetupPlan(home.project, scope, TOOLS)
    if remove:
        plan.remove(list(map(clients.named, names)))
    else:
        for name in names:
            plan.add(clients.named(name), with_hooks=True, allows=allows, timing=None)
    plan.changes.make(home.data / "backups/setup")
    return plan


def paths(home):
    return {path for path in home.path.rglob("*") if ".memorygraph" not in path.parts}


@pytest.mark.parametrize("scope", ["user", "project"])
def test_every_client_is_set_up_once_and_leaves_no_file_or_folder(home, scope):
    before = paths(home)
    set_up(home, *clients.NAMES, scope=scope)
    assert set_up(home, *clients.NAMES, scope=scope).changes.shown() == ""
    set_up(home, *clients.NAMES, scope=scope, remove=True)
    assert paths(home) == before


@pytest.mark.parametrize("client", ["claude-code", "codex", "gemini", "opencode"])
def test_tools_are_allowed_unless_that_is_declined(home, client):
    set_up(home, client, allows=False)
    added = set_up(home, client).changes.shown()
    assert re.search("allow|approve", added)
    for line in added.splitlines():
        if "delete_memory" in line or "query_graph" in line:
            assert re.search('"ask"|"prompt"', line)


def test_a_persons_own_rules_keep_their_force():
    theirs = '{"permission": {"memorygraph_store_memory": "deny"}}'
    rules = json.loads(clients.named("opencode").add_permissions(theirs, TOOLS))["permission"]
    assert list(rules.items())[-1] == ("memorygraph_store_memory", "deny")
    assert (
        clients.named("opencode").add_permissions('{"permission": "ask"}', TOOLS)
        == '{"permission": "ask"}'
    )
    assert clients.named("cursor").add_permissions("", TOOLS) == ""
    assert "memorygraph:store_memory" in clients.named("cursor").add_permissions(
        '{"mcpAllowlist": []}', TOOLS
    )


def test_codex_and_gemini_pass_our_variables_on_without_their_values(monkeypatch):
    monkeypatch.setenv("MEMORYGRAPH_TURSO_TOKEN", "hunter2")
    codex, gemini = (
        clients.named(name).add_server("", Launch(["mg"])) for name in ("codex", "gemini")
    )
    passed = tomllib.loads(codex)["mcp_servers"]["memorygraph"]["env_vars"]
    table = (ROOT / "docs/reference/configuration.md").read_text()
    assert {"MEMORYGRAPH_TURSO_TOKEN", *re.findall(r"^\| `(MEMORY\w+)`", table, re.M)} <= set(
        passed
    )
    assert '"$MEMORYGRAPH_TURSO_TOKEN"' in gemini
    assert "hunter2" not in codex + gemini


@pytest.mark.parametrize("scopes", [("user", "project"), ("project", "user")])
def test_the_protocol_is_written_for_one_scope(home, scopes):
    for scope in scopes:
        set_up(home, "claude-code", scope=scope)
    assert len(list(home.path.rglob("CLAUDE.md"))) == 1


def test_a_file_that_another_client_reads_stays(home):
    set_up(home, "vscode", "copilot", scope="project")
    set_up(home, "vscode", scope="project", remove=True)
    assert {path.name for path in paths(home) if path.is_file()} == {
        "AGENTS.md",
        "memorygraph.json",
        "mcp.json",
    }


def test_a_projects_files_work_or_do_nothing_on_another_machine(home):
    set_up(home, *clients.NAMES, scope="project")
    written = "".join(file.read_text() for file in home.project.rglob("*") if file.is_file())
    assert str(home.path) not in written
    assert COMMAND not in written
    home.window().store("Deploy on Tuesdays", type="decision")
    settings = json.loads((home.project / ".claude/settings.json").read_text())
    line = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]

    def briefing(**env):
        event = '{"hook_event_name": "SessionStart"}'
        options = {"env": home.env | env, "input": event, "text": True}
        return subprocess.check_output(line, shell=True, stderr=subprocess.DEVNULL, **options)

    assert "Tuesdays" in briefing(PATH=os.defpath)
    assert "Tuesdays" in briefing(HOME="/nobody", PATH=COMMAND.rpartition("/")[0])
    assert briefing(HOME="/nobody", PATH=os.defpath) == ""


def test_the_first_releases_hooks_are_mended_and_not_doubled(monkeypatch):
    old = {"type": "command", "command": r"'C:\Tools\memorygraph.EXE' hook", "timeout": 20}
    text = json.dumps({"hooks": {"PostToolUseFailure": [{"matcher": "Bash", "hooks": [old]}] * 3}})
    monkeypatch.setattr(sys, "platform", "win32")
    text = clients.named("claude-code").add_hooks(text, Launch([r"C:\Tools\memorygraph.EXE"]))
    new = old | {"command": r"C:\Tools\memorygraph.EXE", "args": ["hook"]}
    groups = json.loads(text)["hooks"]["PostToolUseFailure"]
    assert groups == [{"matcher": "Bash|PowerShell", "hooks": [new]}]
    assert json.loads(clients.named("claude-code").remove_hooks(text)) == {}


@pytest.mark.parametrize(
    ("path", "program"),
    [
        (r"C:\José\memorygraph.exe", "C:/José/memorygraph.exe"),
        (r"C:\O'Neil $x\memorygraph.exe", "& 'C:/O''Neil $x/memorygraph.exe'"),
    ],
)
def test_a_hook_for_powershell(monkeypatch, path, program):
    monkeypatch.setattr(sys, "platform", "win32")
    assert launch.Launch([path]).hook_line("gemini") == f"{program} hook --client gemini"


def test_setup_says_when_the_entry_does_not_work(home):
    entry = {"command": "x", "env": {"MEMORY_BACKEND": "nonsense"}}
    (home.path / ".claude.json").write_text(json.dumps({"mcpServers": {"memorygraph": entry}}))
    said = home.run("setup", "--yes", code=1).stderr
    assert "MEMORY_BACKEND is 'nonsense'" in said
    assert "Done" not in said


def test_doctor_checks_each_entry_and_runs_nothing_that_a_project_names(home):
    set_up(home, "codex")
    entries = {".cursor/mcp.json": ["/gone/memorygraph"], "project/.mcp.json": ["touch", "ran"]}
    for name, (command, *args) in entries.items():
        (home.path / name).parent.mkdir(exist_ok=True)
        entry = {"memorygraph": {"command": command, "args": args}}
        (home.path / name).write_text(json.dumps({"mcpServers": entry}))
    found = {each["part"]: each for each in home.json("doctor", code=1)["findings"]}
    assert "opens the store" in found["codex (user)"]["state"]
    assert found["cursor (user)"]["fix"] == "memorygraph setup cursor --scope user"
    assert "claude-code (project)" in found
    assert not (home.project / "ran").exists()


def test_removing_one_scope_says_that_the_other_is_left(home):
    set_up(home, "claude-code")
    set_up(home, "claude-code", scope="project")
    done = home.run("setup", "--remove", "--yes")
    assert "--scope project" in done.stdout + done.stderr
    assert (home.project / ".mcp.json").exists()


def test_removing_the_scope_with_the_protocol_says_how_the_other_gets_it(home):
    set_up(home, "claude-code", scope="project")
    set_up(home, "claude-code")
    plan = set_up(home, "claude-code", scope="project", remove=True)
    assert any("lacks the protocol" in step for step in plan.steps)


def test_codex_starts_even_if_our_server_fails():
    codex, earlier = clients.named("codex"), "[mcp_servers.memorygraph]\nrequired = true\n"
    for text in ("", earlier):
        entry = tomllib.loads(codex.add_server(text, Launch(["mg"])))["mcp_servers"]["memorygraph"]
        assert not entry.get("required")
