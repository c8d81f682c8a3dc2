"""Asks Git which commits have made some lines of a file what they are."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from memorygraph.errors import ValidationError
from memorygraph.repository import checkouts
from memorygraph.repository.git import HASH, Git, GitError, SlowGitError

# Git recognises moved code by a run of lines, so it is given this many more on each side.
MARGIN = 3
# Where projects list the commits that only reformat.
IGNORED_COMMITS = ".git-blame-ignore-revs"

# A commit, where its lines were in its version of the file, where they are now, and how many.
_ENTRY = re.compile(r"^([0-9a-f]{40,64}) (\d+) (\d+) (\d+)$", re.MULTILINE)


class Blame(NamedTuple):
    """The commit of each line that has one. If time ran out, the oldest lines are missing."""

    commits: dict[int, str]
    is_whole: bool


def of_lines(
    git: Git, file: Path, text: str, lines: Collection[int], ignored: Collection[str]
) -> Blame:
    """Blame lines of a `text` of the file, past whitespace, moves and the `ignored` commits."""
    last = text.rstrip("\n").count("\n") + 1
    ranges = [f"-L{max(1, line - MARGIN)},{min(last, line + MARGIN)}" for line in lines]
    options = ["--incremental", "-w", "-M", "-C", *(f"--ignore-rev={each}" for each in ignored)]
    try:
        output = git.run("blame", *options, *ranges, "--contents=-", "--", str(file), stdin=text)
        is_whole = True
    except SlowGitError as error:
        output, is_whole = error.output, False
    commits = {}
    for commit, _, first, count in _ENTRY.findall(output.decode(errors="replace")):
        for line in range(int(first), int(first) + int(count)):
            if line in lines and _is_committed(commit):
                commits[line] = commit
    return Blame(commits, is_whole)


def listed_as_ignored(git: Git) -> list[str]:
    listed = checkouts.read(git.root / IGNORED_COMMITS)
    return git.commits_among(re.findall(rf"^{HASH.pattern}", listed, re.MULTILINE))


def changing(git: Git, file: Path, lines: tuple[int, int], limit: int) -> list[str]:
    """The hashes of the commits that have changed a range of lines, newest first."""
    try:
        # Uncommitted edits may have moved the lines, so first find them in the current commit.
        where = ("--incremental", f"-L{lines[0]},{lines[1]}", "^HEAD", "--", str(file))
        blamed = git.text("blame", *where)
        committed = [
            (int(first), int(first) + int(count) - 1)
            for commit, first, _, count in _ENTRY.findall(blamed)
            if _is_committed(commit)
        ]
        if not committed:
            raise ValidationError(f"Line {lines[0]} has not been committed. Ask without the line.")
        span = f"-L{min(committed)[0]},{max(committed)[1]}:{_last_path_in(blamed)}"
        listed = git.text("log", "-z", span, "--no-patch", "--format=%H", f"-{limit}", "HEAD")
    except GitError as error:
        raise _without_line(git, error) from None
    return HASH.findall(listed)


def _is_committed(commit: str) -> bool:
    return bool(commit.strip("0"))


def _without_line(git: Git, error: GitError) -> GitError:
    if too_far := re.search(r"file (.*) has only (\d+) line", error.message):
        return GitError(f"{too_far[1]} has only {too_far[2]} lines. Ask without the line.")
    if git.is_partial:
        return GitError(
            f"{git.root} is a partial clone, and may lack this file's earlier contents. Run "
            "`git log --patch` on the file once, which fetches them, or ask without the line."
        )
    return GitError(f"{error.message}. Ask without the line.")


def _last_path_in(blamed: str) -> str:
    """Git writes an unusual path as a string of C, with its bytes in octal."""
    path = blamed.rpartition("\nfilename ")[2].partition("\n")[0]
    if path.startswith('"'):
        return os.fsdecode(path[1:-1].encode().decode("unicode_escape").encode("latin-1"))
    return path
