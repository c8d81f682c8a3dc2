"""The queries about imports: which memories come from files or commits, and the ledgers."""

from collections.abc import Sequence

from memorygraph.models.ledgers import Ledger
from memorygraph.models.records import Source
from memorygraph.models.sources import ListCommits, StoredCommit
from memorygraph.store.reader import Reader
from memorygraph.store.session import EVERYTHING


def ids_of_project(reader: Reader, projects: Sequence[str], *, everything: bool) -> list[str]:
    """Without projects, give the memories that have none."""
    # No project has an empty name, and a query's lists are never empty.
    names = projects or [""]
    return reader.session.column(
        "sources/of_project", projects=names, unassigned=not projects, everything=everything
    )


def commits_of_project(reader: Reader, asked: ListCommits) -> list[StoredCommit]:
    rows = reader.session.run(
        "sources/commits",
        projects=asked.projects or [""],
        unassigned=False,
        keys=asked.keys or None,
        files=asked.files or None,
        limit=asked.limit or EVERYTHING,
    )
    return [
        StoredCommit(id=row["id"], source=Source.model_validate_json(row["source"])) for row in rows
    ]


def ledger(reader: Reader, name: str) -> Ledger | None:
    text = reader.setting(name)
    return Ledger.model_validate_json(text) if text else None
