"""What the journal adds to a write, and a hook to a bare start of Python. Both alternate."""

import json
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from functools import partial

from memorygraph import settings
from memorygraph.daemon.service import Service
from memorygraph.operations.runtime import dispatch
from memorygraph.operations.runtime.context import Caller, Job
from memorygraph.store.store import NO_OBSERVERS
from scripts.bench import data
from scripts.bench.data import Corpus, Json
from scripts.bench.measure import copy_of
from scripts.bench.systems import Ours


def run(corpus: Corpus) -> Json:
    system = Ours(copy_of(Ours, f"{corpus.name}-linked", "overheads").home)
    times = defaultdict(list)

    def timed(name: str, call: partial[object]) -> None:
        began = time.perf_counter()
        call()
        times[name].append(1000 * (time.perf_counter() - began))

    start = partial(subprocess.run, env=system.env, cwd=system.home, capture_output=True, text=True)
    for number, query in enumerate(corpus.queries[:40]):
        timed("python", partial(start, [sys.executable, "-c", "pass"]))
        events = {"SessionStart": {}, "UserPromptSubmit": {"prompt": query["text"]}}
        events["PreToolUse"] = {"tool_input": {"file_path": "src/Driver.java"}}
        events["PreToolUse, for a command,"] = {
            "tool_name": "Bash",
            "tool_input": {"command": "ls"},
        }
        for name, event in events.items():
            kind = name.partition(",")[0]
            said = json.dumps(event | {"hook_event_name": kind, "session_id": number})
            timed(name, partial(start, [*system.command(), "hook"], input=said))
    system.stop()

    service = Service(settings.load({"MEMORYGRAPH_HOME": str(system.home / ".memorygraph")}))
    store = service.workspace.store
    journalled = store._observers
    for number, memory in enumerate(data.synthetic(corpus.documents, 400)):
        store._observers = journalled if number % 2 else NO_OBSERVERS
        job = Job(service.workspace, Caller(), "store_memory")
        timed("journal" if number % 2 else "bare", partial(dispatch.run, job, memory))
    service.close()
    median = {name: statistics.median(values) for name, values in times.items()}
    pairs = {"A store in the daemon, against one without the journal": ("journal", "bare")}
    pairs |= {f"The hook {name} against `python -c pass`": (name, "python") for name in events}
    return {label: [median[a], median[b]] for label, (a, b) in pairs.items()}
