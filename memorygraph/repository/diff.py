"""Finds out from Git what has changed in a checkout between two moments."""

import re
import zlib
from contextlib import suppress
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Protocol

from pydantic import BaseModel

from memorygraph.repository.git import Git, GitError

# A checkout with more uncommitted lines than this is not compared.
MAX_CHANGED_LINES = 5000
MAX_COMMITS = 5


_PRIVATE_NAME = re.compile(
    r"(?i)^\.env|\.env$|secret|credential|password|^\.(?:npm|pypi|net)rc$"
    r"|\.(?:pem|key|tfvars)$|^id_|\block\b|\.sum$"
)
# A line from the middle of a key has no shape that redaction would know.
_ENCODED = re.compile(r"[A-Za-z0-9+/=]{40}")


class TreeState(BaseModel):
    """A commit, and by file a checksum of each line that differs from it."""

    commit: str
    lines: dict[str, list[int]]


class Tree(Protocol):
    """What capture needs to know of a checkout, as it is now or as a transcript tells of it."""

    root: Path
    branch: str
    commit: str

    def snapshot(self) -> TreeState | None: ...

    def changes_since(
        self, before: TreeState | None, edited: list[str]
    ) -> dict[str, list[str]]: ...

    def uncommitted(self) -> list[str]: ...

    def commits_since(self, time: datetime, first_commit: str) -> list[str]: ...


class WorkingTree:
    """The files of a checkout. Where Git cannot tell, nothing has changed or was committed."""

    def __init__(self, git: Git) -> None:
        self._git, self.root = git, git.root
        self.branch, self.commit = git.head

    def snapshot(self) -> TreeState | None:
        if (differences := self._differences(self.commit)) is None:
            return None
        lines = {name: _checksums(changed) for name, changed in differences.items()}
        return TreeState(commit=self.commit, lines=lines)

    def changes_since(self, before: TreeState | None, edited: list[str]) -> dict[str, list[str]]:
        """The files that have changed, each with the lines of its diff that are new.

        A file that Git cannot tell about counts if the agent has `edited` it, and has no lines.
        """
        if not before or (differences := self._differences(before.commit)) is None:
            return {name: [] for name in edited}
        tracked = []
        with suppress(GitError):
            tracked = self._git.words("ls-files", "--", *edited) if edited else []
        changes: dict[str, list[str]] = {name: [] for name in edited if name not in tracked}
        for name in sorted({*differences, *before.lines}):
            lines, earlier = differences.get(name, []), before.lines.get(name, [])
            if _checksums(lines) != earlier:
                known = set(earlier)
                changes[name] = [line for line in lines if _checksum(line) not in known]
        return changes

    def uncommitted(self) -> list[str]:
        with suppress(GitError):
            return [entry[3:] for entry in self._git.words("status", "--porcelain", "--no-renames")]
        return []

    def commits_since(self, time: datetime, first_commit: str) -> list[str]:
        """The short hash and the subject of the latest commits that are newer than both."""
        if self.commit == first_commit:
            return []
        commits = f"{first_commit}..HEAD" if first_commit else "HEAD"
        options = (f"-{MAX_COMMITS}", "--format=%h %s")
        since = f"--since={time.isoformat(timespec='seconds')}"
        with suppress(GitError):
            return self._git.text("log", *options, since, commits, "--").splitlines()
        return []

    def _differences(self, commit: str) -> dict[str, list[str]] | None:
        options = ("--patch", "--unified=0", "--no-renames", "--no-prefix")
        try:
            patch = self._git.text("diff-index", *options, commit, "--")
        except GitError:
            return None
        if patch.count("\n") > MAX_CHANGED_LINES:
            return None
        differences = {}
        for part in re.split(r"^diff --git ", patch, flags=re.MULTILINE)[1:]:
            header, _, hunks = part.partition("\n@@")
            # The header begins with the file's name, twice.
            names = header.partition("\n")[0]
            name = names[: len(names) // 2].strip('"')
            lines = [line for line in hunks.split("\n") if line.startswith(("+", "-"))]
            if lines:
                differences[name] = lines
        try:
            filtered = self._filtered(list(differences))
        except GitError:
            return None
        return {name: lines for name, lines in differences.items() if name not in filtered}

    def _filtered(self, names: list[str]) -> set[str]:
        """Filters are not run, so these files would differ in just what a filter keeps out."""
        said = self._git.text("check-attr", "-z", "filter", "--", *names) if names else ""
        words = said.split("\0")
        values = dict(zip(words[::3], words[2::3], strict=False))
        return {name for name in names if values.get(name) not in ("unspecified", "unset")}


def may_quote(name: str, line: str) -> bool:
    """Lock files are too dull to quote, and files of credentials too dangerous."""
    is_private = _PRIVATE_NAME.search(PurePosixPath(name).name) or _ENCODED.search(line)
    return bool(line[1:].strip()) and not is_private


def _checksum(line: str) -> int:
    return zlib.crc32(line.encode())


def _checksums(lines: list[str]) -> list[int]:
    return [_checksum(line) for line in lines]
