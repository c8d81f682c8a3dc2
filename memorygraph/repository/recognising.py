"""Matches a folder's project with those that a store has.

A path proves nothing, since every dev container has the same. What shows a stored project to be
this repository is that the repository has a commit at which its memories were stored.
"""

import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from memorygraph.models.projects import ProjectSummary
from memorygraph.repository import checkouts, remotes
from memorygraph.repository.git import REQUEST_SECONDS, Git, GitError
from memorygraph.repository.projects import Project, whole_name


class Recognised:
    """Remembers the project of each folder in one store, so that the store is seldom asked.

    On a team server, the path of a folder without Git may be a project on someone else's machine.
    """

    def __init__(self, *, is_team_server: bool = False) -> None:
        self._is_team_server = is_team_server
        # Each with the commit at which it was seen last.
        self._projects: dict[Project, tuple[Project, str]] = {}
        # The folders without Git that lie in no project yet. Any write may change that.
        self._alone: set[Project] = set()

    def get(self, found: Project) -> Project | None:
        if found in self._alone or (self._is_team_server and not found.is_checkout):
            return found
        if not (known := self._projects.get(found)):
            return None
        project, seen_at = known
        if (commit := _commit_of(found)) != seen_at:
            # Another repository at the same path does not have that commit.
            if not seen_at or not _has_commit(found, seen_at):
                return None
            self._projects[found] = project, commit
        return project

    def add(self, found: Project, known: Sequence[ProjectSummary]) -> Project:
        is_folder = os.path.isdir(found.folder)  # noqa: PTH112 (Path's may raise)
        is_plain = is_folder and found.name == found.folder and not found.is_checkout
        project = _enclosing(found, known) if is_plain else _with_other_names(found, known)
        if project:
            self._projects[found] = project, _commit_of(found)
        else:
            self._alone.add(found)
        return project or found

    def after_write(self, *, is_bulk: bool) -> None:
        self._alone.clear()
        if is_bulk:
            self._projects.clear()


def rename_hint(project: Project, projects: Sequence[ProjectSummary]) -> str:
    """Say which stored project this one may be, if it has no memories and resembles one."""
    known = [each for each in projects if each.memories]
    if not project or any(whole_name(each.name) in project.scope for each in known):
        return ""
    ours: set[str] = set()
    with suppress(GitError):
        commits = (commit for each in known for commit in each.commits)
        ours.update(Git(project.root, REQUEST_SECONDS).commits_among(commits))
    by_history = [each.name for each in known if ours.intersection(each.commits)]
    by_name = [each.name for each in known if Path(each.name).name == Path(project.name).name]
    if not (found := by_history or by_name):
        return ""
    reason = "has the history of" if by_history else "may be"
    return (
        f"This project, {project.name}, {reason} {found[0]}, which has memories. If it was renamed "
        f"or moved, run `memorygraph projects rename {shlex.quote(found[0])} .` here."
    )


def _commit_of(found: Project) -> str:
    return Git(found.root, REQUEST_SECONDS).head.commit if found.is_checkout else ""


def _has_commit(found: Project, commit: str) -> bool:
    with suppress(GitError):
        return bool(Git(found.root, REQUEST_SECONDS).commits_among([commit]))
    return False


def _with_other_names(found: Project, known: Sequence[ProjectSummary]) -> Project:
    """Give a project the other names that it has in a store, and none of another repository."""
    if not os.path.isdir(found.folder):  # noqa: PTH112 (Path's may raise)
        stored_there = [each.name for each in known if found.folder in each.folders]
        return Project.named(found.name, *stored_there, folder=found.folder)
    if not found.is_checkout:
        return found
    whole = found.whole
    names = _with_spellings(whole.names, {whole_name(each.name) for each in known})
    with suppress(GitError):
        names = _by_history(Git(found.root, REQUEST_SECONDS), names, known)
    part = found.name.removeprefix(whole.name)
    return Project.named(*(name + part for name in names), folder=found.folder)


def _enclosing(found: Project, known: Sequence[ProjectSummary]) -> Project | None:
    """The project of a folder without Git: the nearest, from itself up, that has memories."""
    names = {each.name for each in known if each.memories}
    folders = map(str, checkouts.lineage(found.root))
    return next((Project(folder, (), folder) for folder in folders if folder in names), None)


def _with_spellings(names: list[str], stored: set[str]) -> list[str]:
    """A store keeps the spelling that it has for a remote, since credentials may name that."""
    spellings = sorted(name for name in stored if remotes.usual(name) == names[0])
    return [*names, *spellings] if names[0] in stored else [*spellings, *names]


def _by_history(git: Git, names: list[str], known: Sequence[ProjectSummary]) -> list[str]:
    """Add the names that this repository had here before, and replace a path that is taken."""
    paths = {str(git.root), str(checkouts.main_root(git.root))}
    commits: dict[str, set[str]] = {}
    for each in known:
        if paths.intersection([whole_name(each.name), *each.folders]):
            commits.setdefault(whole_name(each.name), set()).update(each.commits)
    ours = set(git.commits_among(commit for each in commits.values() for commit in each))
    own = []
    for name in names:
        if name in paths and commits.get(name) and ours.isdisjoint(commits[name]):
            own += [f"{name}@{mark}" for mark in _marks(git)]
        else:
            own.append(name)
    return [*own, *(name for name in commits if not ours.isdisjoint(commits[name]))]


def _marks(git: Git) -> list[str]:
    """What sets a repository apart: its first commit. Until it had one, it was called new."""
    first = git.text("rev-list", "--max-parents=0", "HEAD").split() if git.head.commit else []
    return [*(commit[:8] for commit in first[-1:]), "new"]
