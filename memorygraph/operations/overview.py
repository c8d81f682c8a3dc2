"""Answers the questions about a whole project or store: what is open, what changed, how it is."""

import os
from collections.abc import Collection
from datetime import datetime, timedelta

from memorygraph.models import requests
from memorygraph.models.kinds import REPLACING, SOLVING, MemoryType
from memorygraph.models.records import Memory, Relationship
from memorygraph.models.results import Activity, Briefing, Changes, Health, Statistics
from memorygraph.operations.context import Context
from memorygraph.operations.table import read
from memorygraph.replies import briefing as replies
from memorygraph.search import graph
from memorygraph.store import activity
from memorygraph.store.activity import Listed, Scope
from memorygraph.store.reader import Reader

LISTED = 10
BRIEFED = 20
ALL_PROJECTS = "*"
_TROUBLES = (MemoryType.PROBLEM, MemoryType.ERROR)
_NEWS = {*MemoryType} - {*_TROUBLES, MemoryType.DECISION, MemoryType.CONVERSATION}


class _Project:
    """The memories of the project that a request asks about."""

    def __init__(self, context: Context, request: requests.RecentActivity) -> None:
        self._reader, caller = context.reader, context.caller
        self.since = request.since or context.reader.now - timedelta(days=request.days)
        names = [*caller.named_project, request.project] if request.project else caller.project
        names = [] if request.project == ALL_PROJECTS else names
        self.name = names[-1] if names else None
        # A memory that belongs to no project is shown in every project's own briefing.
        self.scope = Scope(names or None, unassigned=not request.project)

    def memories(self, ids: list[str], limit: int = LISTED) -> list[Memory]:
        return list(self._reader.memories(ids[:limit]).values())

    def standing(
        self, types: Collection[MemoryType], limit: int, since: datetime | None = None
    ) -> Listed:
        """Those that nothing has replaced or, if they are troubles, solved. The newest first."""
        closing = REPLACING | SOLVING if types == _TROUBLES else REPLACING
        return activity.standing(self._reader, self.scope, types, closing, since, limit)


@read(text=replies.opening)
def briefing(context: Context, request: requests.RecentActivity) -> Briefing:
    """Tell what a conversation should begin with."""
    project = _Project(context, request)
    edited = activity.edited(context.reader, project.scope, project.since, limit=3)
    decisions = project.standing([MemoryType.DECISION], BRIEFED)
    problems = project.standing(_TROUBLES, BRIEFED)
    others = project.standing(_NEWS, BRIEFED, project.since)
    told = {*graph.replaced(context.reader, edited), *decisions.ids, *problems.ids}
    news = list(dict.fromkeys([*(key for key in edited if key not in told), *others.ids]))
    counts = {"decisions": decisions.total, "problems": problems.total}
    return Briefing(
        project=project.name,
        counts=counts | {"news": max(others.total, len(news))},
        decisions=project.memories(decisions.ids, BRIEFED),
        problems=project.memories(problems.ids, BRIEFED),
        news=project.memories(news, BRIEFED),
    )


@read(text=replies.activity)
def get_recent_activity(context: Context, request: requests.RecentActivity) -> Activity:
    """List open problems, recent decisions and what changed."""
    reader, project = context.reader, _Project(context, request)
    since, scope = project.since, project.scope
    unresolved = project.standing(_TROUBLES, LISTED, since)
    ever = project.standing(_TROUBLES, unresolved.total + LISTED)
    counts = activity.counts_by_type(reader, scope, since)
    return Activity(
        **dict(_changes(reader, since, activity.changed_links(reader, scope, since, 2 * LISTED))),
        since=since,
        days=max(0, (reader.now - since).days),
        project=project.name,
        total_count=sum(counts.values()),
        memories_by_type=counts,
        recent_memories=project.memories(activity.stored(reader, scope, since, LISTED)),
        unresolved_count=unresolved.total,
        unresolved_problems=project.memories(unresolved.ids),
        older_problems=project.memories(ever.ids[unresolved.total :]),
        decisions=project.memories(project.standing([MemoryType.DECISION], LISTED, since).ids),
        edited_memories=project.memories(activity.edited(reader, scope, since, LISTED)),
    )


@read()
def what_changed(context: Context, request: requests.WhatChanged) -> Changes:
    """List the links that were recorded or ended since a time."""
    changed = activity.changed_links(context.reader, Scope(), request.since)
    return _changes(context.reader, request.since, changed)


@read(text=replies.statistics)
def get_memory_statistics(context: Context, _: requests.Nothing) -> Statistics:
    """Count the memories and links."""
    return activity.statistics(context.reader)


@read()
def health(context: Context, _: requests.Nothing) -> Health:
    """Tell the state of the store and of its daemon."""
    space, caller = context.space, context.caller
    engine, vectors, sync = space.store.db.engine, space.vectors, space.sync
    found = Health(
        backend_type="turso" if sync else engine.name,
        dialect=engine.dialect,
        version=engine.version,
        statistics=activity.statistics(context.reader),
        embeddings=vectors.state if caller.embeddings else "off (MEMORY_EMBEDDINGS=off)",
        embedding_model=vectors.name if caller.embeddings else None,
    )
    if caller.tenant:
        # A tenant learns nothing of the machine, nor of how much the others have stored.
        return found
    found.db_path, found.database_size_bytes = space.location.shown, engine.size()
    found.daemon_pid = os.getpid()
    found.pending_embeddings = len(vectors.pending) if caller.embeddings else 0
    found.unpushed_changes = len(sync.waiting(context.reader)) if sync else None
    found.notices = [*space.notices, sync.trouble] if sync and sync.trouble else space.notices
    return found


def _changes(reader: Reader, since: datetime, links: list[Relationship]) -> Changes:
    ended = (link for link in links if (at := link.properties.end_recorded_at) and at >= since)
    return Changes(
        new_relationships=[link for link in links if link.properties.recorded_at >= since],
        invalidated_relationships=list(ended),
        titles=reader.titles(links),
    )
