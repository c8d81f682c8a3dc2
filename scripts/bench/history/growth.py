"""Times the hooks and capture in one repository, with few commits imported and with many."""

import statistics
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import psutil

from memorygraph.backup import snapshots
from memorygraph.history.likely_files import is_source
from memorygraph.importers import files
from memorygraph.importers.commits.importing import CommitOptions
from scripts import pages
from scripts.bench.history.rig import Rig, for_clone

SIZES = (2000, 20_000)
CONVERSATIONS = 9


def table(clone: Path) -> str:
    """Both stores hold their conversations in turns. The first conversation is not counted."""
    times: dict[str, list[list[float]]] = defaultdict(lambda: [[] for _ in SIZES])
    with ExitStack() as stack:
        rigs = [stack.enter_context(for_clone(clone, MEMORY_EMBEDDINGS="off")) for _ in SIZES]
        for rig, size in zip(rigs, SIZES, strict=True):
            files.import_history(rig.client, rig.root, CommitOptions(limit=size))
            rig.client.call("backup")
        for number in range(CONVERSATIONS + 1):
            for place, rig in enumerate(rigs):
                for name, seconds in conversation(rig, number).items():
                    times[name][place] += [1000 * seconds] if number else []
        megabytes, snapshot = backups_after_upheaval(rigs[-1])
    rows = []
    for name, both in times.items():
        few, many = map(statistics.median, both)
        rows.append([name, f"{few:.0f}", f"{many:.0f}", f"{many / few:.1f}"])
    header = ["Median, ms", *(f"{size:,} commits" for size in SIZES), "Ratio"]
    return (
        f"{pages.table(header, rows)}\n\nAfter the larger project is renamed, forgotten and "
        f"restored, the backups take {megabytes:.0f} MB,\n"
        f"of which the latest snapshot has {snapshot:.0f} MB."
    )


def conversation(rig: Rig, number: int) -> dict[str, float]:
    """The seconds of each hook, and the daemon's processor time with its work in the background."""
    daemon, key = rig.daemon, f"talk-{number}"
    changed = rig.git("log", "-300", "--format=", "--name-only").splitlines()
    present = [name for name in changed if is_source(name) and (rig.root / name).is_file()]
    file = rig.root / sorted(set(present))[number]
    lines = file.read_text().splitlines(keepends=True)
    old = "".join(lines[len(lines) // 2 :][:5])
    edit = {"file_path": str(file), "old_string": old, "new_string": "\n"}
    command = {"tool_name": "Bash", "tool_input": {"command": "git commit -a"}}
    began = settled_processor_time(daemon)
    events = {
        "A conversation's start": ("SessionStart", {}),
        "A prompt": ("UserPromptSubmit", {"prompt": f"Why is {file.stem} so slow to start?"}),
        "A read": ("PreToolUse", {"tool_name": "Read", "tool_input": {"file_path": str(file)}}),
        "An edit": ("PreToolUse", {"tool_name": "Edit", "tool_input": edit}),
        "A command": ("PreToolUse", command),
    }
    seconds = {name: rig.hook(key, event, **fields)[1] for name, (event, fields) in events.items()}
    file.write_text(file.read_text().replace(old, "\n", 1))
    author = ("-c", "user.name=Bench", "-c", "user.email=bench@example.invalid")
    rig.git(*author, "commit", "-am", f"Fix a crash when {file.stem} is loaded twice")
    rig.hook(key, "PostToolUse", **command, tool_response={"stdout": ""})
    rig.hook(key, "Stop", last_assistant_message="I fixed the crash. The docs are still to do.")
    name = "The daemon's processor time for all that, a commit and a handoff"
    return seconds | {name: settled_processor_time(daemon) - began}


def settled_processor_time(process: psutil.Process) -> float:
    before = -1.0
    while (now := float(sum(process.cpu_times()[:2]))) - before > 0.02:
        before = now
        time.sleep(0.7)
    return now


def backups_after_upheaval(rig: Rig) -> tuple[float, float]:
    """The megabytes of all backups, and of the latest snapshot."""
    client = rig.client
    steps = {
        "rename_project": {"old": client.project_of().name, "new": "renamed"},
        "delete_memories": {"projects": ["renamed"]},
    }
    for operation, arguments in steps.items():
        after = ""
        while after is not None:
            after = client.call(operation, {**arguments, "after": after})["next"]
    deletion = [change["id"] for change in client.call("list_changes", {"limit": 1})["changes"]]
    while not (done := client.call("undo", {"changes": deletion}))["is_finished"]:
        pass
    assert not done["conflicts"], done["conflicts"]
    for _ in range(3):
        time.sleep(2)
        settled_processor_time(rig.daemon)
    folder = client.settings.backup_dir
    latest = snapshots.found_in(folder)[-1].path
    return sum(f.stat().st_size for f in folder.iterdir()) / 2**20, latest.stat().st_size / 2**20
