"""Keeps an imported history up to date with its repository."""

from typing import NamedTuple

from memorygraph.importers.commits import importing
from memorygraph.importers.sync import stored
from memorygraph.models.sources import ListCommits
from memorygraph.operations.runtime.calls import StoreClient, call
from memorygraph.operations.sources import has_commits, list_commits
from memorygraph.repository import log
from memorygraph.repository.git import Git
from memorygraph.repository.projects import Project


class Backlog(NamedTuple):
    """How many commits of the checkout have not been read, and the import that reads them."""

    commits: int
    options: importing.CommitOptions


def is_followed(store: StoreClient, project: Project) -> bool:
    """Whether the caller has imported a project's history, and has not removed it since."""
    ledger = stored.ledger_of(store, project, "commit")
    # A ledger of release 1.1.0 has no tips, and is not kept in parts.
    is_imported = bool(ledger.tips or ledger.digests) and not ledger.is_only_captured
    return is_imported and has_commits(store, project)


def backlog(store: StoreClient, project: Project) -> Backlog:
    """For a project that is followed."""
    git, ledger = Git(project.root), stored.ledger_of(store, project, "commit")
    if tips := git.commits_among(ledger.tips):
        options = importing.CommitOptions(is_requested=False, after=tips)
        return Backlog(log.count_after(git, tips), options)
    # This clone has none of the tips, or the ledger has none. Then all is read once more.
    known = call(store, list_commits, ListCommits(projects=project.names)).commits
    new = log.count_after(git, [each.source.name for each in known])
    limit = min(new, importing.LATEST) + len(known)
    return Backlog(new, importing.CommitOptions(limit, is_requested=False))


def catch_up(store: StoreClient, project: Project) -> None:
    """Import the commits that a pull or a switch of branch has brought."""
    if Git(project.root).head.commit and is_followed(store, project):
        importing.bring_in(store, project.root, backlog(store, project).options)
