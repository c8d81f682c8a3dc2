"""Compares memories with the files that they are about."""

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from memorygraph.replies.wording import line

MAX_FILES = 100
# Of a larger file, only the beginning and the size count.
MAX_BYTES = 2**20
NOTES = 8


def digests(root: Path, folder: Path, names: Iterable[str]) -> dict[str, str]:
    """Digest the named files, by path within the root. One that is not there has a blank."""
    found = {}
    for name in list(names)[:MAX_FILES]:
        with suppress(OSError, ValueError):
            path = next((p for p in (root / name, folder / name) if p.exists()), root / name)
            found[path.resolve().relative_to(root).as_posix()] = _digest(path)
    return found or dict.fromkeys(list(names)[:1], "")


def stale(root: Path, files: Mapping[str, str | None]) -> str:
    """Say what has become of a memory's files. Without a digest, only a removal can be seen."""
    changes = []
    for name, then in list(files.items())[:MAX_FILES]:
        with suppress(OSError, ValueError):
            if then == "" or not (root / name).resolve().is_relative_to(root):
                continue
            if not (root / name).exists():
                changes.append(f"{line(name, 40)} was removed")
            elif then and then != _digest(root / name):
                changes.append(f"{line(name, 40)} has changed")
    return "".join(changes[:1]) + f", and {len(changes) - 1} more" * (len(changes) > 1)


def annotated(reply: str, changes: Mapping[str, str]) -> str:
    """Put a warning under the line that gives each stale memory's id."""
    lines, left = [], dict(changes)
    for text in reply.split("\n"):
        lines.append(text)
        key = text.rpartition("ID: ")[2].removesuffix(")")
        if key in left and len(changes) - len(left) < NOTES:
            lines.append(f"  May be stale: {left.pop(key)}.")
    return "\n".join(lines)


def _digest(path: Path) -> str:
    if not path.is_file():
        return "folder" if path.is_dir() else ""
    with path.open("rb") as file:
        # Another checkout may have other line ends.
        start = file.read(MAX_BYTES).replace(b"\r\n", b"\n")
    rest = max(0, path.stat().st_size - MAX_BYTES)
    return hashlib.sha256(b"%d %s" % (rest, start)).hexdigest()[:16]
