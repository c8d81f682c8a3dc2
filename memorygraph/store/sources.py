"""The queries about imports: which memories come from files, commits or conversations."""

from collections.abc import Sequence

from memorygraph.models.capture import HANDOFF_TAG
from memorygraph.models.records import Source
from memorygraph.models.sources import ListCommits, ListSources, StoredCommit
from memorygraph.store.reader import Reader
from memorygraph.store.session import EVERYTHING


def ids_of_project(reader: Reader, asked: ListSources) -> list[str]:
    """Without projects, give the memories that have none."""
    ids = reader.session.column(
        "sources/of_project",
        # No project has an empty name, and a query's lists are never empty.
        projects=asked.projects or [""],
        unassigned=not asked.projects,
        everything=asked.everything,
        limit=asked.limit or EVERYTHING,
    )
    return sorted(ids)


def commits_of_project(reader: Reader, asked: ListCommits) -> list[StoredCommit]:
    session, scope = reader.session, {"projects": asked.projects or [""], "unassigned": False}
    if asked.keys:
        rows = session.run("sources/commits_with", keys=asked.keys, **scope)
    else:
        limit = asked.limit or EVERYTHING
        rows = session.run("sources/commits", files=asked.files or None, limit=limit, **scope)
    return [
        StoredCommit(id=row["id"], source=Source.model_validate_json(row["source"]))
        for row in sorted(rows, key=lambda row: row["id"])
    ]


def handoffs(reader: Reader, projects: Sequence[str], limit: int) -> list[str]:
    """Everyone's handoffs in a project, the newest first."""
    return reader.session.column(
        "sources/handoffs", projects=projects, tag=HANDOFF_TAG, limit=limit
    )
