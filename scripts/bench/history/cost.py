"""Counts the characters that the hooks add to one long conversation."""

from collections import Counter
from pathlib import Path

from memorygraph.history.likely_files import is_source
from scripts.bench.history import edits
from scripts.bench.history.rig import for_clone

FILES, EDITS = 40, 10
# The busiest files are those that this many of the latest commits change most often.
COMMITS = 2000


def column(clone: Path) -> dict[str, str]:
    """The agent reads the busiest source files, and then makes the latest commits' edits again."""
    with for_clone(clone, MEMORY_EMBEDDINGS="off") as rig:
        rig.go_to("HEAD")
        changed = rig.git("log", f"-{COMMITS}", "--format=", "--name-only").splitlines()
        present = [name for name in changed if is_source(name) and (rig.root / name).is_file()]
        reads = ""
        for name, _ in Counter(present).most_common(FILES):
            given = {"file_path": str(rig.root / name)}
            reads += rig.hook("one", "PreToolUse", tool_name="Read", tool_input=given)[0]
        told, left = "", EDITS
        for commit in rig.git("rev-list", "--no-merges", "HEAD").split():
            rig.git("checkout", "--force", "-B", "main", f"{commit}^")
            hunks = [hunk for hunk in edits.hunks(rig, commit) if is_source(hunk.path)][:left]
            said = edits.replay(rig, "one", hunks)
            told += said.at_once + said.later
            if not (left := left - len(hunks)):
                break
    return {
        f"Reading {FILES} busy source files": f"{len(reads):,}",
        f"Making {EDITS} edits": f"{len(told):,}",
    }
