"""Has one client do some work with capture on, then starts another, and prints their requests."""

import json
import sys
from pathlib import Path

from tests.clients.conversation import COMMAND, run
from tests.clients.model import Model
from tests.clients.programs import PROGRAMS
from tests.repositories import commit, repository

PROMPT = "Split the ledger into rates, fees and taxes"
LAST_MESSAGE = "The ledger is in three modules. I still need to port the invoices."
CHECK = """python3 -c 'list(map(open, ["rates.py", "fees.py", "taxes.py"]))'"""


def hand_over(first, second):
    home, project, model = Path.home(), Path.cwd(), Model()
    commit(repository(project, {"ledger.py": "RATE = 1\n"}))
    for name in (first, second):
        PROGRAMS[name].prepare(home, model.url)
        run(COMMAND, "setup", name, "--yes", "--capture")
        PROGRAMS[name].trust(home, project)
    client = PROGRAMS[first]
    for name in ("rates", "fees", "taxes"):
        model.steps += [client.shell(CHECK), client.create(project / f"{name}.py")]
    # A real model takes a moment to write its answer.
    model.steps += [client.shell(CHECK), client.shell("sleep 3"), LAST_MESSAGE]
    run(*client.command(PROMPT))
    working, model.requests = model.requests, []
    run(COMMAND, "stop")
    run(*PROGRAMS[second].command("Go on"))
    fixes = run(COMMAND, "list", "--source", "conversation", "--type", "fix", "--json")
    return {"first": working, "second": model.requests, "fixes": fixes}


if __name__ == "__main__":
    assert not Path("/proc/net/route").read_text().splitlines()[1:], "this must run offline"
    try:
        print(json.dumps(hand_over(*sys.argv[1:])))
    finally:
        run(COMMAND, "stop")
