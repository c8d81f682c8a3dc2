"""Takes one client from an empty home through `setup` to a conversation, and prints what happened.

The tests run this in a network namespace that has loopback alone.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.clients.model import Call, Model
from tests.clients.programs import PROGRAMS, write
from tests.repositories import change

COMMAND = str(Path(sys.executable).with_name("memorygraph"))
PROMPT = "How often is the nightly ledger export retried?"
ERROR = "ModuleNotFoundError: No module named 'quuxlib'"
# The pipe hides the exit code.
FAILING = "python3 -c 'import quuxlib' 2>&1 | tail -n 3"


def run(*command, cwd=None):
    # Some clients take their folder from PWD.
    env = os.environ | {"PWD": str(cwd or Path.cwd())}
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
    return subprocess.run(command, cwd=cwd, env=env, check=True, timeout=200, **streams).stdout


def seed(file, project):
    """One memory for each hook. All but the first are too old for the briefing."""

    def memory(key, kind, title, content, *files, day="2023-05-01"):
        context = {"project_path": str(project), "files_involved": files}
        times = {"created_at": day, "updated_at": day}
        return {
            "id": key,
            "type": kind,
            "title": title,
            "content": content,
            "context": context,
        } | times

    memories = [
        memory("a", "decision", "Releases are cut on Mondays AT_START", "So that Fridays are calm."),
        memory("b", "general", "The nightly ledger export is retried twice", "The nightly ledger export is retried twice, since the bank is slow. AT_PROMPT"),
        memory("c", "file_context", "Rates are cached", "Empty the cache. AT_READ", "src/rates.py"),
        memory("d", "file_context", "Fees are generated", "Run the generator. AT_EDIT", "src/fees.py"),
        memory("e", "fix", ERROR, f"{ERROR} goes away after make deps. AT_FAILURE"),
    ]  # fmt: skip
    write(file, {"format_version": "2.0", "memories": memories, "relationships": []})
    run(COMMAND, "import", file)


def converse(name, scopes):
    client, home, project, model = PROGRAMS[name], Path.home(), Path.cwd(), Model()
    write(project / "src/rates.py", "RATE = 1\n")
    run("git", "init", "--quiet")
    change(project, "Fix the rate\n\nThe bank charges once only. AT_LINES", files=[])
    run(COMMAND, "import", "--git")
    client.prepare(home, model.url)
    seed(home / "seed.json", project)
    for scope in scopes:
        run(COMMAND, "setup", name, "--yes", "--scope", scope)
    client.trust(home, project)
    # The client has to start the daemon itself.
    run(COMMAND, "stop")
    fact = {"type": "decision", "title": "Money is in cents", "content": "Floats drift."}
    model.steps = [
        Call(f"{client.prefix}store_memory", fact),
        Call(f"{client.prefix}recall_memories", {"query": "money in cents"}),
        client.read(project / "src/rates.py"),
        client.create(project / "src/fees.py"),
        client.edit(project / "src/rates.py", "RATE = 1", "RATE = 2"),
        client.shell(FAILING),
        client.shell(f"{COMMAND} recall releases"),
        Call(f"{client.prefix}delete_memory", {"memory_id": "a"}),
    ]
    # These read a project's settings only in the folder where they are started.
    is_at_root = name in ("claude-code", "gemini") and "project" in scopes
    run(*client.command(PROMPT), cwd=project if is_at_root else project / "src")
    has_daemon = json.loads(run(COMMAND, "stop", "--json"))["stopped"]
    return {
        "requests": model.requests,
        "has_daemon": has_daemon,
        "edited": (project / "src/rates.py").read_text(),
        "briefing": run(COMMAND, "briefing"),
    }


if __name__ == "__main__":
    assert not Path("/proc/net/route").read_text().splitlines()[1:], "this must run offline"
    try:
        print(json.dumps(converse(sys.argv[1], sys.argv[2:])))
    finally:
        run(COMMAND, "stop")
