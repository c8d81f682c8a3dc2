"""The commands with which a person tends a memory."""

import shlex
import subprocess
import sys
from datetime import datetime, timedelta

import pexpect
import pytest
from click.testing import CliRunner

from memorygraph.interfaces import cli
from memorygraph.interfaces.cli import root
from memorygraph.text import times
from tests.behaviour.test_review import found, plant
from tests.hooks.test_hooks import hook
from tests.support import COMMAND, ask


@pytest.fixture
def run(agent, monkeypatch):
    """Runs a command in this process, on the agent's store."""

    def invoke(line, stdin=None, code=0):
        monkeypatch.setattr(root, "Client", lambda _: agent.beside())
        done = CliRunner().invoke(cli.command, shlex.split(line), stdin)
        assert done.exit_code == code, (done.output, done.exception)
        return done.output + getattr(done.exception, "message", "")

    return invoke


def git(folder, *arguments):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", "-C", folder, *who, *arguments], check=True, capture_output=True)


def test_times_are_read_as_people_type_them():
    now = datetime.now().astimezone()
    for text, span in {
        "now": timedelta(),
        "5 minutes ago": -timedelta(minutes=5),
        "An hour ago": -timedelta(hours=1),
        "3d": -timedelta(days=3),
        "last week": -timedelta(days=7),
        "in 2 months": timedelta(days=60),
    }.items():
        assert abs(times.read(text) - now - span) < timedelta(minutes=1)
    assert times.read("yesterday 9:05") - times.read("yesterday") == timedelta(hours=9, minutes=5)
    assert f"{times.read('18:44'):%H:%M} {times.read('last friday'):%a}" == "18:44 Fri"
    for text in ("soon", "25:00", "friday the 13th"):
        with pytest.raises(ValueError, match=r"."):
            times.read(text)


def test_lists_show_short_ids_states_and_local_times(agent, home, run):
    key = agent.store("Tabs \x1b[31m", tags="style,go", pinned=True)
    agent.store("Spaces", tags="style", valid_from="2024-01-01", valid_until="2024-02-01")
    header, retired, pinned = run("list --project . --since yesterday").splitlines()
    assert header.split() == ["ID", "STORED", "TYPE", "PROJECT", "STATE", "TITLE"]
    assert (pinned.split()[0], pinned.split()[-3:]) == (key[:8], ["pinned", "Tabs", r"\x1b[31m"])
    assert "retired" in retired
    assert "1 to 1 of 2. Next: --offset 1" in run("list --limit 1 --tag style,go")
    assert "Spaces" not in run("list --tag style --tag go --all-tags")
    assert run("tags").split() == ["MEMORIES", "TAG", "2", "style", "1", "go"]
    assert "There is no project nowhere" in run("list --project nowhere", code=1)


def test_show_gives_local_times(home):
    key = home.json("store", "At 2024-01-01T12:00:00+00:00", "--valid-from", "2024-01-01T12:00Z")[
        "id"
    ]
    shown = home.run("show", key[:8], env={"TZ": "XXX-9"}).stdout
    assert "Valid from: 2024-01-01 21:00" in shown
    assert "\nAt 2024-01-01T12:00:00+00:00\n" in shown


def test_a_selection_is_changed_only_after_its_size_was_shown(agent, run):
    keys = [agent.store(f"Note {n}", tags="old") for n in range(7)]
    edit = "edit --where-tag old --tag new --untag old --project shop --valid-until tomorrow"
    assert "Selected 7 memories" in run(edit, "n\n", code=1)
    assert agent.memory(keys[0])["version"] == 1
    assert "Changed 7 memories" in run(edit, "y\n")
    assert (agent.memory(keys[0])["tags"], agent.memory(keys[0])["project"]) == (["new"], "shop")
    assert "memorygraph undo" in run("projects forget shop --yes")
    assert "Deleted 7 memories." in run("log")
    assert "Nothing was changed" in run("undo", "n\n", code=1)
    assert "Brought back 7 memories" in run("undo --yes")
    assert "Reverted 7 memories" in run("undo --yes")
    run("forget", code=2)


def test_the_editor_changes_fields_and_loses_no_typing(agent, run, home, monkeypatch):
    key = agent.store("Port 80\n---\nrest: kept", title="Port", tags="net")

    def editor(old, new):
        script = f"import sys,pathlib;p=pathlib.Path(sys.argv[1]);p.write_text(p.read_text().replace({old!r},{new!r}))"
        monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", script]))

    editor("80", "443")
    run(f"edit {key[:8]}")
    assert agent.memory(key)["content"] == "Port 443\n---\nrest: kept"
    editor("tags: net", "tags:")
    run(f"edit {key}")
    assert agent.memory(key)["tags"] == []
    editor("type: general", "type: genral")
    assert "Did you mean 'general'" in run(f"edit {key}", code=1)
    assert "genral" in next(home.data.glob("draft-*")).read_text()


def test_a_review_is_walked_with_one_key_each(home):
    window = home.window()
    planted = plant(window)
    (home.project / "a.py").write_text("one = 1")
    stale = window.store("One is 1", context={"files_involved": ["a.py"]})
    (home.project / "a.py").unlink()
    assert home.json("review")["findings"][-1]["ids"] == [stale]
    keys = {"Twins": "m", "Rivals": "s", "A likely fix": "l", "May be stale": "d"}
    terminal = pexpect.spawn(COMMAND, ["review"], env=home.env, cwd=str(home.project), timeout=60)
    for _ in keys:
        key = list(keys.values())[terminal.expect(list(keys))]
        terminal.expect("quit")
        terminal.waitnoecho()
        terminal.send(key)
        terminal.expect("Done")
    terminal.expect(pexpect.EOF)
    assert (found(window), home.json("review")["findings"]) == ({}, [])
    assert window.memory(planted["twin"][1])["id"] == planted["twin"][0]
    assert window.related(planted["fix"][0], relationship_types="SOLVES") == planted["fix"][1:]


def test_a_clone_of_a_renamed_remote_is_recognised_by_its_history(agent, home, run, monkeypatch):
    old, new = home.path / "old", home.path / "new"
    git(home.path, "init", "old")
    git(old, "commit", "--allow-empty", "-m", "Begin")
    git(old, "remote", "add", "origin", "https://example.com/team/shop.git")
    git(home.path, "clone", "old", "new")
    git(new, "remote", "set-url", "origin", "https://example.com/team/store.git")
    key = agent.beside(old).store("Money is in cents")
    monkeypatch.chdir(new)
    assert "has the history of example.com/team/shop" in run("list --project .")
    assert "Moved 1 memory" in run("projects rename shop .")
    assert agent.memory(key)["project"] == "example.com/team/store"
    assert "history" not in run("projects")
    assert "off in example.com/team/store" in run("projects off")
    assert agent.beside(new).data("project_status")["off"]
    run("projects on store")
    assert not agent.beside(new).data("project_status")["off"]


def test_hooks_tell_of_a_renamed_project_and_nothing_once_it_is_off(home):
    git(home.project, "init")
    git(home.project, "remote", "add", "origin", "https://example.com/new/shop.git")
    window, context = home.window(), {"project_path": "example.com/old/shop"}
    window.store("Money is in cents", type="decision", context=context)
    assert "projects rename example.com/old/shop ." in hook(home, "SessionStart")
    window.data("rename_project", old="example.com/old/shop", new="example.com/new/shop")
    assert "Money is in cents" in hook(home, "SessionStart", "two")
    window.data("switch_project", off=True)
    assert hook(home, "SessionStart", "three") == ""


@pytest.mark.anyio
async def test_a_prompt_has_the_agent_judge_the_findings(home):
    planted = plant(home.window())
    async with home.mcp() as client:
        assert "review" in [prompt.name for prompt in (await client.list_prompts()).prompts]
        (message,) = (await client.get_prompt("review")).messages
    assert all(key in message.content.text for ids in planted.values() for key in ids)


@pytest.mark.anyio
async def test_all_that_one_window_wrote_is_undone_together(home):
    home.window().store("Mine")
    async with home.mcp() as client:
        for content in ("One", "Two"):
            await ask(client, "store_memory", content=content)
    conversation = home.json("log")["changes"][0]["conversation"]
    assert "Removed 2 memories" in home.run("undo", "--conversation", conversation, "--yes").stdout


def test_help_begins_with_the_everyday_commands(run):
    headings = [line for line in run("--help").splitlines() if line.endswith(":")]
    assert headings[1] == "Everyday:"
