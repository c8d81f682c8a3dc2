"""Compares memories with the code that they name.

A memory's `file_digests` has a sample of each file's lines under the file's path, and the digests
of each symbol that it names there under `path::symbol`. A file that did not exist has a blank.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from memorygraph.models.records import Memory
from memorygraph.repository import checkouts, symbols
from memorygraph.repository.git import Git, GitError, NoGitError
from memorygraph.repository.moves import Moves
from memorygraph.text.cutting import one_line

MAX_FILES = 100
# Of a larger file, only the beginning counts.
MAX_BYTES = 2**20
# How many files are read in search of one that has moved.
MAX_CANDIDATES = 30
CHANGES_NAMED = 2
# Stands for a folder, or for a file without lines of code.
PRESENT = "folder"


def within(root: Path, folder: Path, name: str) -> str | None:
    """Give a file's path within the root, or within another worktree of the same clone.

    It may be named from the root or from the folder.
    """
    with suppress(OSError, ValueError, RuntimeError):
        path = next((p for p in (root / name, folder / name) if p.exists()), root / name).resolve()
        return path.relative_to(checkouts.other_worktree(root, path) or root).as_posix()
    return None


def digests(root: Path, folder: Path, names: Iterable[str], text: str) -> dict[str, str]:
    """Record a memory's files, and the code in them that its text names."""
    names = list(names)[:MAX_FILES]
    found: dict[str, str] = {}
    for name in filter(None, (within(root, folder, name) for name in names)):
        with suppress(OSError):
            exists = (root / name).exists()
            found |= record(name, _lines(root / name), text) if exists else {name: ""}
    return found or dict.fromkeys(names[:1], "")


class Staleness:
    """Compares memories with one checkout. Where Git fails, it says nothing."""

    def __init__(self, git: Git) -> None:
        self._git, self._root, self._moves = git, git.root, Moves(git)

    def changes(self, memory: Memory, recorded: Mapping[str, str]) -> str:
        """Say what has become of the code that a memory has `recorded`, if it is not as it was."""
        if not memory.context:
            return ""
        files = [key for key in recorded if "::" not in key] or memory.context.files_involved
        found: list[str] = []
        for checked, name in enumerate(files[:MAX_FILES]):
            if memory.commit and len(found) < checked:
                break
            inner = within(self._root, self._root, name)
            if inner and "*" not in name and recorded.get(name) != "":
                with suppress(OSError, GitError):
                    if name in recorded or memory.commit or self._has_existed(inner):
                        found += self._changes_to(inner, recorded)
        # A commit may itself have removed some of its files.
        if memory.commit and len(found) < len(files):
            return ""
        if len(found) > CHANGES_NAMED:
            found[CHANGES_NAMED:] = [f"and {len(found) - CHANGES_NAMED} more"]
        return ", ".join(found)

    def _has_existed(self, name: str) -> bool:
        """A memory that recorded nothing of a file may name one that never was."""
        if (self._root / name).exists():
            return True
        return bool(self._git.text("rev-list", "--max-count=1", "HEAD", "--", name).strip())

    def _changes_to(self, name: str, recorded: Mapping[str, str]) -> Iterator[str]:
        sample = set(recorded.get(name, PRESENT).split()) - {PRESENT}
        named = {
            key.rpartition("::")[2]: set(value.split())
            for key, value in recorded.items()
            if key.startswith(f"{name}::")
        }
        path = name if (self._root / name).exists() else self._moved(name, sample)
        if not path:
            has_moved = named and all(self._is_elsewhere(*symbol) for symbol in named.items())
            if not has_moved and not self._is_not_checked_out(name):
                yield f"{one_line(name, 60)} was removed"
            return
        shown = one_line(path, 60)
        for symbol, then in named.items():
            now = symbols.digests(symbol, _lines(self._root / path))
            if not then <= now and not self._is_elsewhere(symbol, then):
                verb = "has changed in" if now else "is gone from"
                yield f"{one_line(symbol, 60)} {verb} {shown}"
        if sample and not named and not _is_mostly_there(sample, self._root / path):
            yield f"{shown} has changed"

    def _moved(self, name: str, sample: set[str]) -> str | None:
        """Follow a file through the renames in Git's history, and one that is not committed."""
        with suppress(NoGitError):
            for later in self._moves.later_names(name):
                if (self._root / later).exists():
                    return later
            old = Path(name)
            alike = [new for new in self._moves.new_files if Path(new).suffix == old.suffix]
            alike.sort(key=lambda new: Path(new).name != old.name)
            for new in alike[:MAX_CANDIDATES]:
                if _is_mostly_there(sample, self._root / new):
                    return new
        return None

    def _is_not_checked_out(self, name: str) -> bool:
        with suppress(NoGitError):
            return any(map(self._moves.is_not_checked_out, [name, *self._moves.later_names(name)]))
        return False

    def _is_elsewhere(self, symbol: str, then: set[str]) -> bool:
        """Whether the same code is now in another file."""
        with suppress(NoGitError):
            word = symbol.rpartition(".")[2]
            found = self._git.words("grep", "--untracked", "-lwIF", "-e", word)[:MAX_CANDIDATES]
            return any(then <= symbols.digests(symbol, _lines(self._root / f)) for f in found)
        return False


def record(name: str, lines: list[str], text: str) -> dict[str, str]:
    found = {name: " ".join(symbols.sample(lines)) or PRESENT}
    # The file's own name, as in "pool.py", is no symbol.
    for symbol in symbols.named_in(text.replace(Path(name).name or name, " "), lines):
        found[f"{name}::{symbol}"] = " ".join(sorted(symbols.digests(symbol, lines)))
    return found


def _is_mostly_there(sample: set[str], path: Path) -> bool:
    return bool(sample) and 2 * len(sample & _line_digests(read(path))) >= len(sample)


def _lines(path: Path) -> list[str]:
    return _code_lines(read(path))


_code_lines = lru_cache(maxsize=32)(symbols.code_lines)


@lru_cache(maxsize=32)
def _line_digests(text: str) -> set[str]:
    return symbols.line_digests(_code_lines(text))


def read(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return file.read(MAX_BYTES).decode("utf-8-sig", errors="replace")
