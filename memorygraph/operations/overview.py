"""Answers the questions about a whole project or store: what is open, what changed, how it is."""

import os
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Any

from memorygraph.models import requests
from memorygraph.models.kinds import REPLACING, SOLVING, MemoryType
from memorygraph.models.records import Memory
from memorygraph.models.results import Activity, Briefing, Changes, Health, Statistics
from memorygraph.operations.context import Caller, Workspace
from memorygraph.search import graph
from memorygraph.store import rows
from memorygraph.store.database import EVERYTHING
from memorygraph.store.store import Store

LISTED = 10
ALL_PROJECTS = "*"
_TROUBLES = (MemoryType.PROBLEM, MemoryType.ERROR)
_EVER = datetime.min.replace(tzinfo=UTC)


class _Project:
    """The memories of the project that a request asks about."""

    def __init__(self, store: Store, caller: Caller, request: requests.RecentActivity) -> None:
        self._store, self.now = store, store.now()
        self.since = request.since or self.now - timedelta(days=request.days)
        names = [*caller.named_project, request.project] if request.project else caller.project
        names = [] if request.project == ALL_PROJECTS else names
        self.name = names[-1] if names else None
        # A memory that belongs to no project is shown in every project's own briefing.
        self.scope: dict[str, Any] = {"projects": names or None, "unassigned": not request.project}

    def newest(self, ids: list[str]) -> list[Memory]:
        return list(self._store.memories(ids[:LISTED]).values())

    def standing(self, types: Iterable[MemoryType], since: datetime = _EVER) -> list[str]:
        """Those that nothing has replaced or, if they are troubles, solved. The newest first."""
        closing = sorted(REPLACING | SOLVING if types == _TROUBLES else REPLACING)
        asked = {"memory_types": list(types), "types": closing, "since": since, "now": self.now}
        return self._store.db.column("activity/standing", **asked, **self.scope)


def briefing(space: Workspace, caller: Caller, request: requests.RecentActivity) -> Briefing:
    project = _Project(space.store, caller, request)
    others = sorted({*MemoryType} - {*_TROUBLES, MemoryType.DECISION, MemoryType.CONVERSATION})
    edited = space.store.db.column("activity/edited", since=project.since, limit=3, **project.scope)
    replaced = graph.replaced(space.store, edited)
    lists = {
        "decisions": project.standing([MemoryType.DECISION]),
        "problems": project.standing(_TROUBLES),
    }
    told = {*replaced, *lists["decisions"], *lists["problems"]}
    news = [*(key for key in edited if key not in told), *project.standing(others, project.since)]
    lists["news"] = list(dict.fromkeys(news))
    return Briefing(
        project=project.name,
        counts={name: len(ids) for name, ids in lists.items()},
        **{name: list(space.store.memories(ids[:30]).values()) for name, ids in lists.items()},
    )


def get_recent_activity(
    space: Workspace, caller: Caller, request: requests.RecentActivity
) -> Activity:
    store, db, project = space.store, space.store.db, _Project(space.store, caller, request)
    since, scope, newest = project.since, project.scope, project.newest
    unresolved = project.standing(_TROUBLES, since)
    counts = {row["type"]: row["total"] for row in db.run("activity/counts", since=since, **scope)}
    return Activity(
        **dict(_changes(store, since, 2 * LISTED, **scope)),
        since=since,
        days=max(0, (project.now - since).days),
        project=project.name,
        total_count=sum(counts.values()),
        memories_by_type=counts,
        recent_memories=newest(db.column("activity/stored", since=since, limit=LISTED, **scope)),
        unresolved_count=len(unresolved),
        unresolved_problems=newest(unresolved),
        older_problems=newest(project.standing(_TROUBLES)[len(unresolved) :]),
        decisions=newest(project.standing([MemoryType.DECISION], since)),
        edited_memories=newest(db.column("activity/edited", since=since, limit=LISTED, **scope)),
    )


def what_changed(space: Workspace, _: Caller, request: requests.WhatChanged) -> Changes:
    return _changes(space.store, request.since, EVERYTHING, projects=None, unassigned=True)


def get_memory_statistics(space: Workspace, _: Caller, __: requests.Nothing) -> Statistics:
    by_type = space.store.db.run("memories/statistics")
    links = space.store.db.run("links/statistics", now=space.store.now())[0]
    total = sum(row["total"] for row in by_type)
    return Statistics(
        memory_count=total,
        memories_by_type={row["type"]: row["total"] for row in by_type},
        relationship_count=links["total"],
        ended_relationship_count=links["ended"],
        average_importance=sum(row["importance"] for row in by_type) / max(1, total),
        average_confidence=sum(row["confidence"] for row in by_type) / max(1, total),
    )


def health(space: Workspace, caller: Caller, request: requests.Nothing) -> Health:
    engine, vectors, sync = space.store.db.engine, space.vectors, space.sync
    # A tenant learns nothing of the machine, nor of how much the others have stored.
    is_told = not caller.tenant
    return Health(
        backend_type="turso" if sync else engine.name,
        dialect=engine.dialect,
        version=engine.version,
        db_path=space.db_path * is_told,
        database_size_bytes=engine.size() * is_told,
        statistics=get_memory_statistics(space, caller, request),
        daemon_pid=os.getpid() * is_told,
        embeddings=vectors.state if caller.embeddings else "off (MEMORY_EMBEDDINGS=off)",
        embedding_model=vectors.name if caller.embeddings else None,
        pending_embeddings=len(vectors.pending) if caller.embeddings and is_told else 0,
        unpushed_changes=len(sync.outbox()) if sync and is_told else None,
        notices=[*space.notices, *filter(None, [sync and sync.trouble])] if is_told else [],
    )


def _changes(store: Store, since: datetime, limit: int, **scope: Any) -> Changes:
    links = [
        rows.to_link(row)
        for row in store.db.run("links/changed", since=since, limit=limit, **scope)
    ]
    return Changes(
        new_relationships=[link for link in links if link.properties.recorded_at >= since],
        invalidated_relationships=[
            link for link in links if (link.properties.end_recorded_at or _EVER) >= since
        ],
        titles=store.titles(links),
    )
