"""The queries about a whole project or store: what is open, what has changed, and the totals."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from memorygraph.models.kinds import MemoryType, RelationshipType
from memorygraph.models.projects import ProjectSummary
from memorygraph.models.records import Relationship
from memorygraph.models.results import Statistics
from memorygraph.repository.git import HASH
from memorygraph.store import rows
from memorygraph.store.reader import Reader
from memorygraph.store.session import EVERYTHING

# A project is recognised by this many of the commits at which its memories were stored.
COMMITS = 20


class Scope(NamedTuple):
    """Whose memories count: those of the `projects`, or of all if that is None.

    With `unassigned`, the memories that hold in every project count too.
    """

    projects: Sequence[str] | None = None
    unassigned: bool = True


class Listed(NamedTuple):
    """The first few ids of a list, and how long the whole list is."""

    ids: list[str]
    total: int


class Standing:
    """Lists the memories that hold and are not captured. One count serves all the lists.

    Memories are `recent` from a time on. Links from those that are `unmerged` close nothing.
    """

    def __init__(
        self, reader: Reader, scope: Scope, recent: datetime, unmerged: Sequence[str] = ()
    ) -> None:
        self._session, self._scope, self._recent = reader.session, scope._asdict(), recent
        self._unmerged = unmerged or None
        every: dict[str, Any] = {"memory_types": sorted(MemoryType), "since": None, "always": None}
        self._census = self._session.run("activity/census", recent=recent, **every, **self._scope)

    def newest(
        self,
        memory_types: Collection[MemoryType],
        closing: Collection[RelationshipType],
        limit: int,
        *,
        recent: bool = False,
        always: bool = False,
    ) -> Listed:
        """The newest memories of some types that no `closing` link has closed.

        With `always`, only those that are pinned or have the user scope.
        """
        total = sum(
            row["total"]
            for row in self._census
            if row["type"] in memory_types
            and (row["is_recent"] or not recent)
            and (row["is_always"] or not always)
        )
        if not total:
            return Listed([], 0)
        asked: dict[str, Any] = {
            "memory_types": sorted(memory_types),
            "since": self._recent if recent else None,
            "always": always or None,
            "types": sorted(closing),
            "unmerged": self._unmerged,
            **self._scope,
        }
        reach = 4 * limit
        while True:
            newest = self._session.run("activity/newest", limit=reach, **asked)
            ids = [row["id"] for row in newest if not row["closing"]]
            if len(newest) < reach:
                return Listed(ids[:limit], len(ids))
            if len(ids) >= limit:
                closed = self._session.value("activity/closed_count", **asked)
                return Listed(ids[:limit], total - closed)
            reach = min(16 * reach, EVERYTHING)


def stored(reader: Reader, scope: Scope, since: datetime, limit: int) -> list[str]:
    return reader.session.column("activity/stored", since=since, limit=limit, **scope._asdict())


def edited(reader: Reader, scope: Scope, since: datetime, limit: int) -> list[str]:
    return reader.session.column("activity/edited", since=since, limit=limit, **scope._asdict())


def counts_by_type(reader: Reader, scope: Scope, since: datetime) -> dict[str, int]:
    found = reader.session.run("activity/counts", since=since, **scope._asdict())
    return {row["type"]: row["total"] for row in found}


def changed_links(
    reader: Reader, scope: Scope, since: datetime, limit: int = EVERYTHING
) -> list[Relationship]:
    """The links that were recorded or ended since a time, the latest change first."""
    found = reader.session.run("links/changed", since=since, limit=limit, **scope._asdict())
    return list(map(rows.to_link, found))


def links_by_context(
    reader: Reader, facets: dict[str, list[str]], has_evidence: bool | None, limit: int
) -> list[Relationship]:
    """The current links that have, of each kind of facet, one that holds any of its texts."""
    kinds = {"all": [""]} | {kind: texts for kind, texts in facets.items() if texts}
    wanted = [{"kind": f"{kind}:", "text": text.lower()} for kind in kinds for text in kinds[kind]]
    ids = reader.session.column(
        "links/by_context", wanted=wanted, kinds=len(kinds), has_evidence=has_evidence, limit=limit
    )
    found = reader.links(ids)
    return [found[key] for key in ids]


def statistics(reader: Reader) -> Statistics:
    by_type = reader.session.run("memories/statistics")
    (links,) = reader.session.run("links/statistics")
    total = sum(row["total"] for row in by_type)
    return Statistics(
        memory_count=total,
        memories_by_type={row["type"]: row["total"] for row in by_type},
        relationship_count=links["total"],
        ended_relationship_count=links["ended"],
        average_importance=sum(row["importance"] for row in by_type) / max(1, total),
        average_confidence=sum(row["confidence"] for row in by_type) / max(1, total),
    )


def projects(reader: Reader) -> list[ProjectSummary]:
    """The projects that have memories, the latest in use first."""
    found = list(map(ProjectSummary.model_validate, reader.session.run("projects/all")))
    for project in found:
        project.commits = sorted(filter(HASH.fullmatch, project.commits))[:COMMITS]
        project.folders = sorted(filter(None, project.folders))
    return found
