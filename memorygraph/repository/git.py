"""Runs Git so that it only reads, stays offline and starts none of a repository's programs."""

import os
import re
import subprocess
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from memorygraph.errors import ValidationError
from memorygraph.repository import checkouts

COMMAND_SECONDS = 120.0
# While an agent waits, all of one request's commands together may take this long.
REQUEST_SECONDS = 3.0
MAIN_BRANCHES = ("main", "master", "trunk")
HASH = re.compile("[0-9a-f]{40,64}")

# These outrank the settings of the repository and of the user.
_SETTINGS = (
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    "core.quotePath=false",
    "i18n.logOutputEncoding=UTF-8",
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
)
_OPTIONS = {
    "blame": ("--no-textconv", "--no-ignore-revs-file"),
    "grep": ("--no-color", "--no-recurse-submodules"),
    "log": ("--no-color", "--no-textconv", "--no-ext-diff"),
    # A submodule has settings of its own, and Git would be started there with them.
    "status": ("--ignore-submodules=dirty",),
    "diff-index": ("--ignore-submodules=dirty",),
}
# These compare the working tree with the repository, and would pass its files through filters.
_FILTERING = ("blame", "status", "diff-index")
# With the exit code 1, these say that there is no such thing.
_QUESTIONS = ("grep", "merge-base", "rev-parse", "symbolic-ref")
_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "BLANK_SETTING": "",
    # Searching by bytes is several times quicker.
    "LC_ALL": "C",
}
# Inside a Git hook, the other variables of Git would point at another repository.
_INHERITED = ("GIT_CONFIG_", "GIT_EXEC_PATH")


class GitError(ValidationError):
    """Git has failed or has taken too long. That is never the same as an empty answer."""


class NoGitError(GitError):
    """Git is not installed, or the folder is not one of its checkouts."""


class SlowGitError(GitError):
    """Git has taken too long. `output` is what it had printed by then."""

    output = b""


class Head(NamedTuple):
    """A detached HEAD has no branch, and a new repository has no commit."""

    branch: str = ""
    commit: str = ""


class Git:
    """Asks Git about one checkout. With `seconds`, all its commands together have that long."""

    def __init__(self, root: Path, seconds: float | None = None) -> None:
        self.root = root
        self._deadline = time.monotonic() + seconds if seconds else None

    def run(
        self, command: str, *arguments: str, stdin: str = "", has_patterns: bool = False
    ) -> bytes:
        """Give a command's output. Its paths are taken literally, unless it `has_patterns`."""
        if not checkouts.has_git(self.root):
            raise NoGitError(f"{self.root} is not a Git repository. Name one that is.")
        line = ["git", "-C", str(self.root)]
        for setting in _SETTINGS:
            line += ["-c", setting]
        if command in _FILTERING:
            filters = [name for name in self.settings if name.startswith("filter.")]
            line += [f"--config-env={name}=BLANK_SETTING" for name in filters]
        if not has_patterns:
            line.append("--literal-pathspecs")
        seconds = self._deadline - time.monotonic() if self._deadline else COMMAND_SECONDS
        try:
            done = subprocess.run(
                [*line, command, *_OPTIONS.get(command, ()), *arguments],
                input=os.fsencode(stdin),
                capture_output=True,
                env=self._environment(),
                timeout=max(0, seconds),
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except subprocess.TimeoutExpired as expired:
            slow = SlowGitError(f"Git took too long to read {self.root}. Ask for fewer commits.")
            slow.output = expired.stdout or b""
            raise slow from None
        except (OSError, ValueError) as error:
            raise NoGitError(f"Cannot run Git: {error}. Install it.") from None
        if done.returncode and not (done.returncode == 1 and command in _QUESTIONS):
            said = done.stderr.decode(errors="replace").strip()
            raise GitError(f"Git could not read {self.root}: {said}")
        return done.stdout

    def text(self, *arguments: str, stdin: str = "") -> str:
        return self.run(*arguments, stdin=stdin).decode(errors="replace")

    def words(
        self, command: str, *arguments: str, stdin: str = "", has_patterns: bool = False
    ) -> list[str]:
        """Run a command with `-z`, and give the paths and other fields that it prints."""
        output = self.run(command, "-z", *arguments, stdin=stdin, has_patterns=has_patterns)
        words = (word.strip("\n") for word in os.fsdecode(output).split("\0"))
        return [word for word in words if word]

    @cached_property
    def head(self) -> Head:
        """Git's files are quicker to read than Git is to start, but a reftable needs Git."""
        own, shared = checkouts.own_folder(self.root), checkouts.shared_folder(self.root)
        ref, commit = "", checkouts.read(own / "HEAD")
        if (shared / "reftable").is_dir():
            with suppress(GitError):
                ref = self.text("symbolic-ref", "--quiet", "HEAD").strip()
                commit = self.text("rev-parse", "--quiet", "--verify", "HEAD").strip()
        elif commit.startswith("ref: "):
            ref = commit.removeprefix("ref: ")
            commit = checkouts.read(shared / ref) or _packed(shared, ref)
        branch = ref.removeprefix("refs/heads/").encode(errors="replace").decode()
        return Head(branch, commit if HASH.fullmatch(commit) else "")

    @cached_property
    def settings(self) -> list[str]:
        """The names of the settings that have a value."""
        return self.words("config", "--list", "--name-only")

    @property
    def is_shallow(self) -> bool:
        return (checkouts.shared_folder(self.root) / "shallow").is_file()

    @property
    def is_partial(self) -> bool:
        """Whether this clone may lack the contents of earlier files."""
        return any(name.endswith((".promisor", ".partialclone")) for name in self.settings)

    @property
    def find_renames(self) -> str:
        """The option that finds renames. Without old contents, only unedited ones can be found."""
        return "--find-renames=100%" if self.is_partial else "--find-renames"

    def commits_among(self, names: Iterable[str]) -> list[str]:
        """Those of some hashes that name a commit which this repository has."""
        if not (asked := "\n".join(names)):
            return []
        found = self.text("cat-file", "--batch-check", stdin=asked)
        return re.findall(r"^(\w+) commit ", found, re.MULTILINE)

    def _environment(self) -> dict[str, str]:
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith(_INHERITED)
        }
        # Git must not pass over a damaged repository, and answer for one further up.
        return inherited | _VARIABLES | {"GIT_CEILING_DIRECTORIES": str(self.root.parent)}


def _packed(shared: Path, ref: str) -> str:
    refs = checkouts.read(shared / "packed-refs")
    found = re.search(rf"^(\w+) {re.escape(ref)}$", refs, re.MULTILINE)
    return found[1] if found else ""
