"""Replays fixes as edits, and counts how often the hook tells the commit that a fix blames."""

import re
import statistics
from collections import Counter
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from scripts.bench.history.rig import Rig, for_clone

FIXES = 100
# The unchanged lines that an agent quotes on each side of an edit.
CONTEXT = 3

# The fixes are chosen without the importer's own rules.
_CITATION = re.compile(
    r"\b(?:fixes:|(?:introduced|regression|broken?|caused)(?: \w+){0,3}? (?:in|by|from|since))"
    r" (?:commit )?([0-9a-f]{7,40})\b",
    re.IGNORECASE,
)
_COMMIT = re.compile(r"\(commit (\w+)\)")


class Fix(NamedTuple):
    commit: str
    cited: set[str]


class Hunk(NamedTuple):
    """One edit, and the numbers of the lines that it changes or is put between."""

    path: str
    old: str
    new: str
    lines: range


@dataclass
class Told:
    """What the hooks said before some edits and with the steps after them, and each edit's wait."""

    at_once: str = ""
    later: str = ""
    waits: list[float] = field(default_factory=list)


def column(clone: Path) -> dict[str, str]:
    told: Counter[str] = Counter()
    sizes, waits = [], []
    with for_clone(clone, MEMORY_EMBEDDINGS="off") as rig:
        fixes = latest_fixes(rig)
        for fix in fixes:
            rig.go_to(f"{fix.commit}^")
            edits = hunks(rig, fix.commit)
            named = baselines(rig, edits)
            said = replay(rig, fix.commit, edits)
            text = said.at_once + said.later
            named = {
                "MemoryGraph": _COMMIT.findall(text),
                "MemoryGraph, counting only what came before the edit": _COMMIT.findall(
                    said.at_once
                ),
                **named,
            }
            for method, hashes in named.items():
                told[method] += any(cited.startswith(tuple(hashes)) for cited in fix.cited)
            sizes.append(len(text))
            waits += said.waits
    return {
        "Fixes": str(len(fixes)),
        **{method: f"{count / len(fixes):.0%}" for method, count in told.items()},
        "Characters for a fix, median": f"{statistics.median(sizes):,.0f}",
        "Characters for a fix, mean": f"{statistics.fmean(sizes):,.0f}",
        "Wait for an edit, median": f"{statistics.median(waits):.2f} s",
        "Wait for an edit, longest": f"{max(waits):.2f} s",
    }


def latest_fixes(rig: Rig) -> list[Fix]:
    """Oldest first."""
    fixes = []
    for record in rig.git("log", "-z", "--no-merges", "--format=%H %B").split("\0"):
        commit, _, message = record.partition(" ")
        names = _CITATION.findall(" ".join(message.split()))
        known = ("rev-list", "--no-walk", "--ignore-missing", *names, "--")
        if names and (cited := set(rig.git(*known).split())):
            fixes.append(Fix(commit, cited))
        if len(fixes) == FIXES:
            break
    return fixes[::-1]


def hunks(rig: Rig, commit: str) -> list[Hunk]:
    found = []
    changed = rig.git("diff", "--name-only", "--diff-filter=M", "-z", f"{commit}^", commit)
    for path in filter(None, changed.split("\0")):
        old, new = (rig.git("show", f"{c}:{path}").split("\n") for c in (f"{commit}^", commit))
        for group in SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(CONTEXT):
            texts = old[group[0][1] : group[-1][2]], new[group[0][3] : group[-1][4]]
            changes = [change for change in group if change[0] != "equal"]
            start, end = changes[0][1], changes[-1][2]
            lines = range(start + 1, end + 1) if end > start else range(start, start + 2)
            lines = range(max(1, lines.start), min(len(old), lines.stop))
            found.append(Hunk(path, "\n".join(texts[0]), "\n".join(texts[1]), lines))
    return found


def baselines(rig: Rig, edits: list[Hunk]) -> dict[str, list[str]]:
    blamed = set()
    for path in {hunk.path for hunk in edits if hunk.lines}:
        own = [hunk.lines for hunk in edits if hunk.path == path and hunk.lines]
        ranges = [f"-L{lines[0]},{lines[-1]}" for lines in own]
        output = rig.git("blame", "--incremental", *ranges, "HEAD", "--", path)
        blamed |= set(re.findall(r"^([0-9a-f]{40}) ", output, re.MULTILINE))
    newest_first = rig.git("rev-list", "--no-walk", *blamed).split() if blamed else []
    paths = [hunk.path for hunk in edits]
    return {
        "The two latest commits in the lines' blame": newest_first[:2],
        "All commits in the lines' blame": newest_first,
        "`git log -3` on the files": rig.git("rev-list", "-3", "HEAD", "--", *paths).split(),
    }


def replay(rig: Rig, conversation: str, edits: list[Hunk]) -> Told:
    """Announce each edit and make it. After the time that a model would think, take a next step."""
    told = Told()
    for hunk in edits:
        file = rig.root / hunk.path
        given = {"file_path": str(file), "old_string": hunk.old, "new_string": hunk.new}
        text, seconds = rig.hook(conversation, "PreToolUse", tool_name="Edit", tool_input=given)
        file.write_bytes(file.read_bytes().replace(hunk.old.encode(), hunk.new.encode(), 1))
        told.at_once += text
        told.waits.append(seconds)
        rig.await_git()
        told.later += rig.hook(conversation, "UserPromptSubmit", prompt="Thanks")[0]
    return told
