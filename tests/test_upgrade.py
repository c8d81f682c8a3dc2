"""Upgrading from the earlier releases themselves, which make installs from this repository's history."""

import json
import shlex
import subprocess

import pytest

from memorygraph.agents import clients
from tests.repositories import change, commit, git, repository, write
from tests.support import COMMAND, Remote, ask, has_all, id_in, serving, tool_path

pytestmark = pytest.mark.slow


LATEST_ONLY = pytest.mark.parametrize("installed", ["1221cc3"], indirect=True)


@pytest.fixture(params=["377ab03", "1221cc3"])
def installed(home, request):
    """The command at a path that stays the same, as it does when a package is upgraded."""
    link = home.path / "bin/memorygraph"
    link.parent.mkdir()
    link.symlink_to(tool_path(f"release-{request.param}") / "bin/memorygraph")
    return link


def run(home, command, *arguments, stdin=""):
    options = {"env": home.env, "cwd": home.project, "capture_output": True, "text": True}
    done = subprocess.run([command, *arguments], input=stdin, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def upgrade(installed):
    installed.unlink()
    installed.symlink_to(COMMAND)


def exported(home, command):
    file = home.path / "export.json"
    run(home, command, "export", "--output", file)
    records = json.loads(file.read_text())
    return {name: records[name] for name in ("memories", "relationships")}


@pytest.mark.anyio
async def test_an_open_window_its_store_its_backup_and_its_keys_go_on(home, installed):
    async with home.mcp(command=installed) as window:
        problem, fix, deleted = [
            id_in(await ask(window, "store_memory", content=text))
            for text in ("Workers leak sockets", "Close the pool", "Invoices round half up")
        ]
        ends = {"from_memory_id": fix, "to_memory_id": problem}
        await ask(window, "create_relationship", relationship_type="SOLVES", **ends)
        await ask(window, "update_memory", memory_id=fix, content="Close the pool on timeout")
        key = run(home, installed, "keys", "create", "--tenant", "default", "--user", "u").strip()
        run(home, installed, "backup")
        await ask(window, "delete_memory", memory_id=deleted)
        before = exported(home, installed)
        old_daemon = json.loads(run(home, installed, "--health-json"))["daemon_pid"]

        upgrade(installed)
        assert has_all(exported(home, installed), before)
        new_daemon = home.health()["daemon_pid"]
        assert new_daemon != old_daemon

        assert fix in await ask(window, "recall_memories", query="why do workers leak sockets")
        added = id_in(await ask(window, "store_memory", content="Stored by the old window"))
        assert home.health()["daemon_pid"] == new_daemon

    home.run("restore")
    with serving(home, "serve", "--port", 0) as server:
        teammate = Remote(server.url, key)
        assert teammate.memory(deleted)["content"] == "Invoices round half up"
        assert teammate.memory(added)["content"] == "Stored by the old window"
    home.run("repair", "--yes")
    assert len(exported(home, installed)["memories"]) == 4


def test_the_hooks_that_it_set_up_still_answer_and_setup_makes_no_second_entry(home, installed):
    settings = home.path / ".claude/settings.json"
    settings.parent.mkdir()
    git(home.project, "init")
    run(home, installed, "setup", "claude-code", "--yes")
    run(home, installed, "store", "Deploys need the staging flag", "--type", "workflow")

    def hooks_at_start():
        groups = json.loads(settings.read_text())["hooks"]["SessionStart"]
        return [hook for group in groups for hook in group["hooks"]]

    (hook,) = hooks_at_start()
    upgrade(installed)
    home.health()
    event = {"hook_event_name": "SessionStart", "session_id": "a", "cwd": str(home.project)}
    arguments = shlex.split(hook["command"])[1:]
    advice = "memorygraph setup claude-code --scope user"
    first, second = (
        run(home, installed, *arguments, stdin=json.dumps(event | {"session_id": conversation}))
        for conversation in "ab"
    )
    assert ["staging flag" in said for said in (first, second)] == [True, True]
    assert [advice in said for said in (first, second)] == [True, False]
    assert advice in home.run("doctor", code=1).stdout

    home.run("setup", "claude-code", "--yes")
    assert advice not in home.run("doctor", code=None).stdout
    assert len(hooks_at_start()) == 1
    assert list(json.loads((home.path / ".claude.json").read_text())["mcpServers"]) == [
        "memorygraph"
    ]


@LATEST_ONLY
def test_each_client_whose_hooks_setup_would_change_is_named(home, installed):
    names = ["claude-code", "codex", "gemini", "opencode", "cursor", "copilot"]
    repository(home.project)
    for name in names:
        run(home, installed, "setup", name, "--scope", "project", "--yes")
    upgrade(installed)

    def hooks():
        files = {name: clients.named(name).project_places(home.project).hooks for name in names}
        return {name: file.read_text() for name, file in files.items()}

    def named():
        findings = home.json("doctor", code=None)["findings"]
        return {each["part"].split()[0] for each in findings if "its hooks" in each["state"]}

    before, outdated = hooks(), named()
    for name in names:
        home.run("setup", name, "--scope", "project", "--yes")
    changed = {name for name, text in hooks().items() if text != before[name]}
    # VS Code shares its hooks with Copilot CLI.
    assert outdated - {"vscode"} == changed >= {"claude-code"}
    assert named() == set()


@LATEST_ONLY
def test_what_was_imported_shared_and_deleted_stays_so(home, installed):
    repo = repository(home.project, {"AGENTS.md": "# Tests\nRun make.\n\n# Style\nUse tabs.\n"})
    for subject in ("Fix the leak in the pool", "Fix the crash in the pool"):
        change(repo, subject)
    run(home, installed, "import", "--git")
    run(home, installed, "import", ".")
    for text in ("Pin httpx below 0.28", "Deploy on Mondays"):
        run(home, installed, "store", text)
    share = ("export", "--format", "markdown", "--project", ".", "--output", "memory")
    run(home, installed, *share)
    commit(repo)
    for words in ("crash", "tabs", "Mondays"):
        run(home, installed, "forget", words, "--yes")
    before = {memory["id"] for memory in exported(home, installed)["memories"]}
    assert len(before) == 3

    upgrade(installed)
    (shared,) = repo.glob("memory/pin-*.md")
    write(repo, {shared: shared.read_text().replace("0.28", "0.29")})
    for source in ("--git", ".", "memory"):
        home.run("import", source)
    after = exported(home, installed)["memories"]
    assert {memory["id"] for memory in after} == before
    assert "Pin httpx below 0.29" in [memory["content"] for memory in after]
    home.run(*share)
    assert list(repo.glob("memory/*.md")) == [shared]
