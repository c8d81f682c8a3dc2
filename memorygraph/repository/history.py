"""Asks what Git knows of some files: their versions, their dates and their deletions."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from memorygraph.repository import checkouts, log
from memorygraph.repository.git import MAIN_BRANCHES, Git, GitError

# Of a file with more versions, the older ones are not read.
MAX_VERSIONS = 200
# More paths than this would not fit a command line, so Git is given their folders.
MAX_PATHS = 100
_DOCUMENTS = ("*.md", "*.markdown", "*.mdx", "*.mdc", "*.rst", "*.adoc", "*.asciidoc", "*rules")


@dataclass
class Dates:
    """When a file was first committed, under whatever name, and when it last was."""

    first: datetime
    last: datetime


class Revision(NamedTuple):
    """What one commit did to a file. If it deleted the file, there is no blob."""

    commit: str
    blob: str | None


class FileHistory:
    """The history of the files under some paths of a checkout. Git is asked only when needed.

    Where Git cannot answer, nothing was ever committed or deleted.
    """

    def __init__(self, root: Path, paths: Collection[Path]) -> None:
        self._root, self._git = root, Git(root)
        inside = {path for path in paths if path.is_relative_to(root)}
        if len(inside) > MAX_PATHS:
            inside = {path if path.parent == root else path.parent for path in inside}
        self._paths = [str(root)] if len(inside) > MAX_PATHS else sorted(map(str, inside))
        self._revisions = cache(self._read_revisions)
        self._blobs: dict[str, bytes] = {}

    def deletions(self, path: Path, *, on_any_branch: bool = False) -> list[str]:
        """The commits that have deleted a file."""
        revisions = self._revisions(on_any_branch).get(path, [])
        return [revision.commit for revision in revisions if not revision.blob]

    def versions(self, path: Path, *, on_any_branch: bool = False) -> list[bytes]:
        """The contents with which a file has been committed, the latest first."""
        revisions = self._revisions(on_any_branch).get(path, [])
        blobs = [revision.blob for revision in revisions if revision.blob][:MAX_VERSIONS]
        if unread := [blob for blob in blobs if blob not in self._blobs]:
            self._blobs |= self._read_blobs(unread)
        return [self._blobs[blob] for blob in blobs if blob in self._blobs]

    def was_ever_committed(self, path: Path) -> bool:
        return path in self._revisions(True)

    @cached_property
    def committed(self) -> set[Path]:
        """The files of the current commit."""
        return self._names("ls-tree", "-r", "HEAD")

    @cached_property
    def deleted_since_commit(self) -> set[Path]:
        """The files of the current commit that are gone. A sparse checkout has lost none."""
        return self._names("diff-index", "--no-renames", "--diff-filter=D", "HEAD")

    @cached_property
    def upstream(self) -> set[Path]:
        """The files that a pull, or a merge of the main branch, would bring."""
        branches = ("@{upstream}", "origin/HEAD", *MAIN_BRANCHES)
        return set().union(*(self._names("ls-tree", "-r", branch) for branch in branches))

    def _read_revisions(self, on_any_branch: bool) -> dict[Path, list[Revision]]:
        options = ("--format=%H", "--raw", "--no-abbrev", "--no-renames")
        start = "--all" if on_any_branch else "HEAD"
        words = iter(self._words("log", *options, "--full-history", start))
        revisions: dict[Path, list[Revision]] = {}
        commit = ""
        for word in words:
            if word.startswith(":"):
                *_, blob, status = word.split()
                revision = Revision(commit, None if status == "D" else blob)
                revisions.setdefault(self._root / next(words), []).append(revision)
            else:
                commit = word
        return revisions

    def _read_blobs(self, blobs: list[str]) -> dict[str, bytes]:
        try:
            rest = self._git.run("cat-file", "--batch", stdin="\n".join(blobs))
        except GitError:
            return {}
        found = {}
        while rest:
            heading, _, rest = rest.partition(b"\n")
            if not heading.endswith(b" missing"):
                blob, _, size = heading.decode().split()
                found[blob], rest = rest[: int(size)], rest[int(size) + 1 :]
        return found

    def _names(self, command: str, *arguments: str) -> set[Path]:
        return {self._root / name for name in self._words(command, "--name-only", *arguments)}

    def _words(self, command: str, *arguments: str) -> list[str]:
        if not self._paths:
            return []
        try:
            return self._git.words(command, *arguments, "--", *self._paths)
        except GitError:
            return []


def is_tracked(path: Path) -> bool:
    """Whether a file or a folder may have come with a clone. If Git cannot tell, it may."""
    root = checkouts.root_of(path)
    try:
        return bool(root and Git(root).run("ls-files", "--", str(path)))
    except GitError:
        return True


def document_dates(git: Git) -> dict[Path, Dates]:
    """Date every document of a checkout, in one pass over its history."""
    if not git.head.commit:
        return {}
    options = ("--reverse", "--topo-order", "--format=@%at", "--name-status", git.find_renames)
    words = iter(git.words("log", *options, "--", *_DOCUMENTS, has_patterns=True))
    dates: dict[Path, Dates] = {}
    at = datetime.now(UTC)
    for word in words:
        if word.startswith("@"):
            at = log.time_of(word[1:])
            continue
        path = git.root / next(words, "")
        before = dates.get(path)
        if word.startswith("R"):
            dates.pop(path, None)
            path = git.root / next(words, "")
        dates[path] = Dates(before.first if before else at, at)
    return dates
