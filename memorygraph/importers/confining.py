"""Holds what has been read from files to what those files may do.

A checkout's files arrive by clone and pull, so they are a stranger's.
"""

import os
from collections.abc import Collection
from functools import cache
from pathlib import Path

from memorygraph.errors import ValidationError
from memorygraph.importers.reading import Item, Reading
from memorygraph.models import limits
from memorygraph.repository import checkouts, history


def is_named_backup(files: Collection[Path], others: Collection[Path], named: Path) -> bool:
    """Whether these files were named, or a folder of nothing else, and came with no clone."""
    is_whole = all(other.stem.lower() == "readme" for other in others)
    is_direct = all(named in (file, file.parent) for file in files)
    return bool(files) and is_whole and is_direct and not history.is_tracked(named)


def confine(reading: Reading, backups: Collection[Path]) -> None:
    """Keep each item in its checkout's project, and refuse a file that passes a limit."""
    root_of = cache(checkouts.root_of)
    # Claude Code's own folder is the person's, even if they keep it in Git.
    own = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude").resolve()
    for item in reading.items:
        root = root_of(item.path.parent)
        if root and item.path not in backups and not item.path.is_relative_to(own):
            _keep_in_project(item, root)
        try:
            limits.check_memory(item.memory)
            for link in item.links:
                limits.check_link(link)
        except ValidationError as error:
            reason = error.message.removeprefix("Validation error: ").rstrip(".")
            reading.refused[item.path] = f"its {reason}"
    reading.items = [item for item in reading.items if item.path not in reading.refused]
    reading.files -= reading.refused.keys()


def _keep_in_project(item: Item, root: Path) -> None:
    memory = item.memory
    context = memory.context = memory.context_or_new()
    context.project_path = str(root)
    if memory.scope == "user":
        memory.scope, context.visibility = "project", "private"
