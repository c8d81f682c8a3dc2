"""Chooses the commits that explain the lines which an edit changes."""

import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from memorygraph.history import edits as editing
from memorygraph.history.lessons import MAX_FILES, Lesson
from memorygraph.repository import blame, log, staleness
from memorygraph.repository.git import Git, GitError

TOLD = 2
# An edit of more lines is a rewrite, and only its first lines are looked at.
MAX_LINES = 200
# How often Git is asked to look behind a commit that only reformats.
MAX_ROUNDS = 3
PATIENT_SECONDS = 10
# A commit that gives no reason is still worth knowing of while a fault may well be its doing.
RECENT = timedelta(days=90)


def commits(root: Path, file: Path, edits: list[editing.Edit], seconds: float) -> list[Lesson]:
    """The latest commits there that say something, the latest first.

    Git finds the latest first. If it has found none that say something within `seconds`, it is
    given as long as it needs.
    """
    hurry_until, git = time.monotonic() + seconds, Git(root, PATIENT_SECONDS)
    on_disk = _with_plain_ends(staleness.read(file))
    before = editing.text_before(edits, on_disk, _committed(git, file))
    lines = set(sorted(editing.changed_lines(edits, before, on_disk))[:MAX_LINES])
    if not lines:
        return []
    ignored, lately = set(blame.listed_as_ignored(git)), _time_of_head(git) - RECENT
    telling: list[Lesson] = []
    for _ in range(MAX_ROUNDS):
        left = hurry_until - time.monotonic()
        if telling and left <= 0:
            break
        found = blame.of_lines(Git(root, left) if left > 0 else git, file, before, lines, ignored)
        hashes = sorted({*found.commits.values()} - ignored)
        lessons = [Lesson(commit) for commit in log.named(git, hashes)]
        sweeping = {lesson.commit.hash for lesson in lessons if _is_sweeping(lesson)}
        telling = [each for each in lessons if _says_something(each, lately)] or telling
        if found.is_whole and not sweeping:
            break
        ignored |= sweeping
    return sorted(telling, key=lambda lesson: lesson.commit.landed_at, reverse=True)[:TOLD]


def _time_of_head(git: Git) -> datetime:
    return datetime.fromtimestamp(int(git.text("log", "-1", "--format=%ct", "HEAD")), UTC)


def _committed(git: Git, file: Path) -> str:
    with suppress(GitError):
        name = f"HEAD:{file.relative_to(git.root).as_posix()}"
        return _with_plain_ends(git.text("cat-file", "blob", name))
    return ""


def _with_plain_ends(text: str) -> str:
    return text.replace("\r\n", "\n")


def _is_sweeping(lesson: Lesson) -> bool:
    """Such a commit has touched the lines, and is not why they are there."""
    return lesson.is_cosmetic or len(lesson.commit.files) > MAX_FILES


def _says_something(lesson: Lesson, lately: datetime) -> bool:
    # Where a clone's history is cut off, every older line is blamed on a commit without files.
    if lesson.why_left_out() or _is_sweeping(lesson) or not lesson.commit.files:
        return False
    is_recent = lesson.commit.landed_at >= lately
    return lesson.is_fix or lesson.has_prose or lesson.has_reason_in_subject or is_recent
