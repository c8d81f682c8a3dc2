"""Answers the questions about a whole project or store: what is open, what changed, how it is."""

import os
from datetime import UTC, datetime, timedelta
from typing import Any

from memorygraph.models import requests
from memorygraph.models.kinds import SOLVING, MemoryType, RelationshipType
from memorygraph.models.records import Memory
from memorygraph.models.results import Activity, Changes, Health, Statistics
from memorygraph.service.context import Caller, Workspace
from memorygraph.store import rows
from memorygraph.store.database import EVERYTHING
from memorygraph.store.store import Store

LISTED = 10
ALL_PROJECTS = "*"
_EVER = datetime.min.replace(tzinfo=UTC)


def get_recent_activity(
    space: Workspace, caller: Caller, request: requests.RecentActivity
) -> Activity:
    store, db = space.store, space.store.db
    now = store.now()
    since = request.since or now - timedelta(days=request.days)
    projects = [*caller.named_project, request.project] if request.project else caller.project
    projects = [] if request.project == ALL_PROJECTS else projects
    # A memory that belongs to no project is shown in every project's own briefing.
    scope: dict[str, Any] = {"projects": projects or None, "unassigned": not request.project}

    def newest(ids: list[str]) -> list[Memory]:
        return list(store.memories(ids[:LISTED]).values())

    def standing(
        types: list[MemoryType], closed_by: set[RelationshipType], start: datetime
    ) -> list[str]:
        closing = sorted(closed_by | {RelationshipType.REPLACES})
        return db.column(
            "activity/standing", types=types, closed_by=closing, since=start, now=now, **scope
        )

    trouble = [MemoryType.PROBLEM, MemoryType.ERROR]
    unresolved = standing(trouble, {*SOLVING}, since)
    counts = {row["type"]: row["total"] for row in db.run("activity/counts", since=since, **scope)}
    return Activity(
        **dict(_changes(store, since, 2 * LISTED, **scope)),
        since=since,
        days=max(0, (now - since).days),
        project=projects[-1] if projects else None,
        total_count=sum(counts.values()),
        memories_by_type=counts,
        recent_memories=newest(db.column("activity/stored", since=since, limit=LISTED, **scope)),
        unresolved_count=len(unresolved),
        unresolved_problems=newest(unresolved),
        older_problems=newest(standing(trouble, {*SOLVING}, _EVER)[len(unresolved) :]),
        decisions=newest(standing([MemoryType.DECISION], set(), since)),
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
    engine = space.store.db.engine
    return Health(
        backend_type=engine.name,
        dialect=engine.dialect,
        version=engine.version,
        db_path=space.db_path,
        database_size_bytes=engine.size(),
        statistics=get_memory_statistics(space, caller, request),
        daemon_pid=os.getpid(),
        embeddings=space.vectors.state if caller.embeddings else "off (MEMORY_EMBEDDINGS=off)",
        embedding_model=space.vectors.name if caller.embeddings else None,
        pending_embeddings=len(space.vectors.pending) if caller.embeddings else 0,
        notices=space.notices,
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
