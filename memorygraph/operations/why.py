"""Answers why a file, or some lines of it, are as they are. This runs where the checkout is."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from memorygraph.errors import ValidationError
from memorygraph.history.lessons import Lesson
from memorygraph.history.people import People
from memorygraph.models import fields, ledgers
from memorygraph.models.requests import GetStory
from memorygraph.models.results import Story
from memorygraph.models.sources import ReadLedger
from memorygraph.operations.file_history import in_order_of_time, story_of_file
from memorygraph.operations.runtime.calls import StoreClient, call
from memorygraph.operations.sources import read_ledger
from memorygraph.repository import blame, checkouts, log
from memorygraph.repository.git import Git

GIT_SECONDS = 20

_WITH_LINES = re.compile(r"(.+):(\d{1,9})(?:-(\d{1,9}))?")


class Target(NamedTuple):
    """A file as it was named, and the first and the last of its lines that are meant, if any."""

    name: str
    lines: tuple[int, int] | None = None


def split(given: str, folder: Path) -> Target:
    """Read PATH, PATH:LINE or PATH:FIRST-LAST."""
    found = _WITH_LINES.fullmatch(given)
    if not found or os.path.exists(folder / given):  # noqa: PTH110 (Path's may raise)
        return Target(given)
    ends = int(found[2]), int(found[3] or found[2])
    return Target(found[1], (min(ends), max(ends)))


def story(store: StoreClient, file: Path, lines: tuple[int, int] | None, limit: int) -> Story:
    """The store must be asked from the file's own project. The file may have been removed."""
    if file.is_dir():
        raise ValidationError(f"{file} is a folder. Name a file in it.")
    if not lines:
        return call(store, story_of_file, GetStory(files=[str(file)], limit=limit))
    if not (root := checkouts.root_of(file)):
        raise ValidationError(f"{file} is in no Git repository. Ask without the line.")
    git = Git(root, GIT_SECONDS)
    commits = log.named(git, blame.changing(git, file, lines, fields.MAX_LIST))
    return of_commits(store, root, [file], commits, limit)


def of_commits(
    store: StoreClient,
    root: Path,
    files: Sequence[Path],
    commits: Sequence[log.GitCommit],
    limit: int,
) -> Story:
    """Tell the first of some commits, beside what was stored on purpose about their files."""
    told = commits[: min(limit, fields.MAX_LIST)]
    asked = GetStory(files=list(map(str, files)), commit_keys=[c.key for c in told], limit=limit)
    found = call(store, story_of_file, asked)
    stored = {memory.source.key for memory in found.memories if memory.source}
    found.total = len(commits) + sum(not memory.commit for memory in found.memories)
    # A line is often older than what was imported, so Git itself supplies the rest.
    others = [commit for commit in told if commit.key not in stored]
    unimported = _never_imported(store, root, others)
    found.total -= len(others) - len(unimported)
    for commit in reversed(unimported):
        found.memories.append(Lesson(commit).memory(People([commit.author], [commit.message])))
    found.memories = sorted(found.memories, key=in_order_of_time)[-limit:]
    return found


def _never_imported(
    store: StoreClient, root: Path, commits: list[log.GitCommit]
) -> list[log.GitCommit]:
    """A commit whose memory someone has deleted is not told either."""
    if not commits:
        return []
    parts = sorted({ledgers.part_of(commit.key) for commit in commits})
    asked = ReadLedger(projects=store.project_of(str(root)).whole.names, kind="commit", parts=parts)
    ledger = call(store, read_ledger, asked).ledger
    return [commit for commit in commits if commit.key not in ledger.digests]
