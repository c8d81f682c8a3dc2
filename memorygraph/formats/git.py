"""Asks Git about the history of files. Without Git, or outside a repository, there is none."""

import os
import subprocess
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from memorygraph.errors import ValidationError

TIMEOUT_SECONDS = 120
_DOCUMENTS = ("*.md", "*.markdown", "*.mdx", "*.mdc", "*.rst", "*.adoc", "*.asciidoc", "*rules")


@dataclass
class Dates:
    """When a file was first committed, under whatever name, and when it last was."""

    first: datetime
    last: datetime


def repository_of(path: Path) -> Path | None:
    """The root of the checkout that a path lies in."""
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)


def document_dates(root: Path) -> dict[Path, Dates]:
    """Date every document of a checkout, in one pass over its history."""
    options = ("--reverse", "--topo-order", "--format=@%at", "--name-status", "--find-renames")
    words = iter(_log(root, *options, "--", *_DOCUMENTS))
    dates: dict[Path, Dates] = {}
    at = datetime.now(UTC)
    for word in words:
        if word.startswith("@"):
            at = datetime.fromtimestamp(int(word[1:] or 0), UTC)
            continue
        path = root / next(words, "")
        before = dates.get(path)
        if word.startswith("R"):
            dates.pop(path, None)
            path = root / next(words, "")
        dates[path] = Dates(before.first if before else at, at)
    return dates


def is_shallow(root: Path) -> bool:
    return _run(root, "rev-parse", "--is-shallow-repository").strip() == "true"


def only_on_other_branches(root: Path) -> set[Path]:
    """The Markdown files that another branch or a stash has had, and this branch never."""
    names = ("--format=", "--name-only", "--no-renames", "--full-history")
    elsewhere = set(_log(root, *names, "--all", "--not", "HEAD", "--", "*.md"))
    if elsewhere:
        elsewhere -= set(_log(root, *names, "HEAD", "--", "*.md"))
    return {root / name for name in elsewhere}


def _log(root: Path, *arguments: str) -> list[str]:
    output = _run(root, "log", "-z", "--no-show-signature", "--no-color", *arguments)
    return [word.strip("\n") for word in output.split("\0") if word.strip("\n")]


def _run(root: Path, *arguments: str) -> str:
    try:
        return os.fsdecode(output(root, *arguments))
    except ValidationError:
        return ""


def output(root: Path, *arguments: str) -> bytes:
    """Run a command that only reads. If it fails, the error has Git's own words."""
    # Inside a Git hook, these variables would point at another repository.
    env = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}
    try:
        done = subprocess.run(
            ["git", "-C", str(root), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=env | {"GIT_NO_LAZY_FETCH": "1"},
            timeout=TIMEOUT_SECONDS,
            check=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.CalledProcessError as error:
        said = error.stderr.decode(errors="replace").strip()
        raise ValidationError(f"Git could not read {root}: {said}") from None
    except subprocess.TimeoutExpired:
        raise ValidationError(
            f"Git took over {TIMEOUT_SECONDS} seconds to read {root}. Ask for fewer commits."
        ) from None
    except OSError as error:
        raise ValidationError(f"Cannot run Git: {error.strerror}. Install it.") from None
    return done.stdout
