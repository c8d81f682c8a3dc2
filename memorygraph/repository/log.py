"""Reads commits from Git."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property

from memorygraph.repository.git import MAIN_BRANCHES, Git
from memorygraph.secrets.redaction import without_private
from memorygraph.text.digests import digest

# The authors of this many of the latest commits are known by name.
COMMITS_FOR_NAMES = 5000

_FORMAT = "--format=%H%x00%P%x00%at%x00%ct%x00%an <%ae>%x00%B"
_PULL_REQUEST = re.compile(r"(?: \(#\d+\))+$")
# Git accepts times that no calendar has.
_LAST_SECOND = 2**35


@dataclass
class GitCommit:
    hash: str
    parents: list[str]
    written_at: datetime
    landed_at: datetime
    # Used to recognise bots and to keep the name out of memories. It is never stored.
    author: str
    message: str
    files: list[str] = field(default_factory=list)
    # The new path of each file that it renames, by the old one.
    renames: dict[str, str] = field(default_factory=dict)
    # For each file, its modes and the hashes of its contents, before and after.
    changes: list[str] = field(default_factory=list)

    @cached_property
    def subject(self) -> str:
        """The first line, without the number that a forge adds for a pull request."""
        return without_number(self.message.partition("\n")[0].strip()[:1000])

    @cached_property
    def key(self) -> str:
        """What a rebase or a cherry-pick leaves as it was."""
        return digest([self.written_at.timestamp(), self.subject])

    @property
    def change_key(self) -> str:
        """What a new wording leaves as it was."""
        return digest([self.written_at.timestamp(), self.changes or self.hash])


def without_number(subject: str) -> str:
    return _PULL_REQUEST.sub("", subject)


def latest(
    git: Git, limit: int, since: datetime | None = None, after: Sequence[str] = ()
) -> list[GitCommit]:
    """The latest commits of the current branch, oldest first, with their files' present names.

    The commits that it comes `after` are left out, with all that came before them.
    """
    bounds = [f"--max-age={max(0, int(since.timestamp()))}"] if since else []
    commits = _read(git, f"--max-count={limit}", *bounds, "HEAD", *(f"^{each}" for each in after))
    present_name: dict[str, str] = {}
    for commit in commits:
        commit.files = list(dict.fromkeys(present_name.get(name, name) for name in commit.files))
        present_name |= {old: present_name.get(new, new) for old, new in commit.renames.items()}
    return commits[::-1]


def named(git: Git, hashes: Sequence[str]) -> list[GitCommit]:
    """The commits that have these whole hashes, in the same order."""
    return _read(git, "--no-walk=unsorted", *hashes) if hashes else []


def count_after(git: Git, after: Sequence[str]) -> int:
    """How many commits of the current branch come after these."""
    span = "\n".join(["HEAD", *(f"^{each}" for each in after)])
    return int(git.text("rev-list", "--count", "--ignore-missing", "--stdin", stdin=span))


def messages(git: Git, limit: int) -> list[GitCommit]:
    """The latest commits, oldest first, without their files. That is many times quicker."""
    return list(_parse(git.text("log", "-z", _FORMAT, f"--max-count={limit}", "HEAD", "--")))[::-1]


def only_on_this_branch(git: Git) -> set[str]:
    """The hashes that the main branch does not have. Without a main branch, there are none."""
    names = (*MAIN_BRANCHES, "origin/HEAD")
    main = git.text("rev-list", "--ignore-missing", "--no-walk", *names, "--").split()
    if not main:
        return set()
    return set(git.text("rev-list", "--ignore-missing", "HEAD", "--not", *main, "--").split())


def authors(git: Git) -> set[str]:
    """The names and addresses of authors and committers, so that they can be left out."""
    options = (f"--max-count={COMMITS_FOR_NAMES}", "--format=%an <%ae>%x00%cn <%ce>")
    return set(git.text("log", "-z", *options, "HEAD", "--").split("\0"))


def _read(git: Git, *choice: str) -> list[GitCommit]:
    changes = ("--raw", "--no-abbrev", "--diff-merges=first-parent", git.find_renames)
    output = git.text("log", "-z", _FORMAT, *changes, "--ignore-missing", *choice, "--")
    commits = list(_parse(output))
    if git.is_shallow:
        # Where the history is cut off, Git takes every file for a new one.
        for commit in commits:
            if not commit.parents:
                commit.files = []
    return commits


def _parse(output: str) -> Iterator[GitCommit]:
    """Each commit is the fields of `_FORMAT`, then a change and a path or two for each file."""
    fields = iter(output.split("\0"))
    word = next(fields)
    while word:
        parents, written, landed, author, message = (next(fields) for _ in range(5))
        message = without_private(message).replace("\r\n", "\n").strip()
        commit = GitCommit(
            word, parents.split(), time_of(written), time_of(landed), author, message
        )
        while (word := next(fields, "").strip()).startswith(":"):
            commit.changes.append(word)
            path = next(fields)
            if " R" in word:
                old, path = path, next(fields)
                commit.renames[old] = path
            commit.files.append(path)
        yield commit


def time_of(seconds: str) -> datetime:
    return datetime.fromtimestamp(min(int(seconds or 0), _LAST_SECOND), UTC)
