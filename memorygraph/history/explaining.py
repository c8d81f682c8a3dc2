"""Chooses the commits that explain the lines which an edit changes."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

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


class Lines(NamedTuple):
    """The numbers of some lines, in a text that a file has or had."""

    file: Path
    text: str
    numbers: set[int]


class Explained(NamedTuple):
    """The commits that say something, the latest first. If it is not final, time ran out."""

    lessons: list[Lesson]
    is_final: bool


def changed_by(root: Path, file: Path, edits: list[editing.Edit]) -> Lines:
    on_disk = _with_plain_ends(staleness.read(file))
    before = editing.text_before(edits, on_disk, _committed(Git(root, PATIENT_SECONDS), file))
    numbers = sorted(editing.changed_lines(edits, before, on_disk))[:MAX_LINES]
    return Lines(file, before, set(numbers))


def commits(root: Path, lines: Lines, seconds: float = PATIENT_SECONDS) -> Explained:
    """Git finds the latest commits first, so those that it has found after `seconds` will do."""
    hurried, git = Git(root, seconds), Git(root, seconds + PATIENT_SECONDS)
    ignored = set(blame.listed_as_ignored(git))
    telling: list[Lesson] = []
    for _ in range(MAX_ROUNDS):
        found = blame.of_lines(hurried, lines.file, lines.text, lines.numbers, ignored)
        hashes = sorted({*found.commits.values()} - ignored)
        lessons = [Lesson(commit) for commit in log.named(git, hashes)]
        sweeping = {lesson.commit.hash for lesson in lessons if _is_sweeping(lesson)}
        telling = [each for each in lessons if _says_something(each)] or telling
        if not found.is_whole or not sweeping:
            break
        ignored |= sweeping
    telling.sort(key=lambda lesson: lesson.commit.landed_at, reverse=True)
    return Explained(telling[:TOLD], found.is_whole or len(telling) >= TOLD)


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


def _says_something(lesson: Lesson) -> bool:
    # Where a clone's history is cut off, every older line is blamed on a commit without files.
    return bool(lesson.commit.files) and not lesson.why_left_out() and not _is_sweeping(lesson)
