"""Answers the questions about a whole project or store: what is open, what changed, how it is."""

import os
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from memorygraph.models import requests
from memorygraph.models.kinds import REPLACING, SOLVING, TROUBLES, MemoryType
from memorygraph.models.records import Memory, Relationship
from memorygraph.models.results import Activity, Briefing, Changes, Health, Statistics
from memorygraph.operations.runtime.context import Caller, Context
from memorygraph.operations.runtime.registry import read
from memorygraph.replies import briefing as replies
from memorygraph.repository.projects import Project
from memorygraph.search import rules
from memorygraph.store import activity
from memorygraph.store.activity import Listed, Scope
from memorygraph.store.reader import Reader

LISTED = 10
ALWAYS = 100
RULES = 40
ALL_PROJECTS = "*"
_TASKS = (MemoryType.TASK,)
_NOTES = {*MemoryType} - {MemoryType.CONVERSATION}
_NEWS = _NOTES - {*TROUBLES, *_TASKS, MemoryType.DECISION}


class _Lists:
    """Some projects' memories since the time that a request asks about."""

    def __init__(
        self,
        reader: Reader,
        request: requests.RecentActivity,
        scope: Scope,
        unmerged: Sequence[str] = (),
    ) -> None:
        self._reader = reader
        self.since = request.since or reader.now - timedelta(days=request.days)
        self._standing = activity.Standing(reader, scope, self.since, unmerged)

    def memories(self, ids: list[str], limit: int = LISTED) -> list[Memory]:
        return list(self._reader.memories(ids[:limit]).values())

    def standing(
        self, types: Collection[MemoryType], limit: int, *, recent: bool = False
    ) -> Listed:
        """Those that are not retired, replaced or, if troubles or tasks, solved. Newest first."""
        closing = REPLACING | SOLVING if types in (TROUBLES, _TASKS) else REPLACING
        return self._standing.newest(types, closing, limit, recent=recent)

    def always(self) -> list[Memory]:
        """Those that are pinned or have the user scope."""
        return self.memories(
            self._standing.newest(_NOTES, REPLACING, ALWAYS, always=True).ids, ALWAYS
        )


def project_asked(caller: Caller, name: str | None) -> Project | None:
    """The project that a request asks about. None stands for all projects."""
    if name == ALL_PROJECTS:
        return None
    if name:
        return caller.named_project or Project(name, (), name)
    return caller.project


@read(text=replies.opening, uses="keywords")
def briefing(context: Context, request: requests.GetBriefing) -> Briefing:
    """Tell what a conversation should begin with."""
    reader = context.reader.living_at(request.as_of)
    asked = project_asked(context.caller, request.project)
    scope = Scope(None if asked is None else asked.scope)
    project = _Lists(reader, request, scope, request.unmerged)
    always = project.always()
    lists = {
        "tasks": project.standing(_TASKS, request.limit),
        "decisions": project.standing([MemoryType.DECISION], request.limit),
        "problems": project.standing(TROUBLES, request.limit),
    }
    others = project.standing(_NEWS, request.limit, recent=True)
    edited = [
        memory.id
        for memory in project.memories(activity.edited(reader, scope, project.since, limit=3))
        if memory.type in _NEWS and memory.holds(reader.now)
    ]
    replaced = reader.superseded(edited)
    news = list(dict.fromkeys([*(key for key in edited if key not in replaced), *others.ids]))
    lists["news"] = Listed(news, max(others.total, len(news)))
    standing = rules.standing(reader, scope.projects, request.unmerged)
    standing = [rule for rule in standing if not rule.pinned]
    rule_ids = {rule.id for rule in standing}
    told = rule_ids | {memory.id for memory in always}
    untold = {name: [key for key in ids if key not in told] for name, (ids, _) in lists.items()}
    counts = {name: total - len(told.intersection(ids)) for name, (ids, total) in lists.items()}
    return Briefing(
        project=asked.folder if asked else None,
        pinned=[memory for memory in always if memory.pinned],
        size=request.size,
        rules=standing[: max(RULES, request.limit)],
        preferences=[m for m in always if not m.pinned and m.id not in rule_ids],
        counts=counts | {"rules": len(standing)},
        **{name: project.memories(ids, request.limit) for name, ids in untold.items()},
    )


@read(text=replies.activity)
def get_recent_activity(context: Context, request: requests.RecentActivity) -> Activity:
    """List open problems, recent decisions and what changed."""
    reader = context.reader
    asked = project_asked(context.caller, request.project)
    scope = Scope(asked.scope if asked else None, unassigned=not request.project)
    project = _Lists(reader, request, scope)
    since, tasks = project.since, project.standing(_TASKS, LISTED)
    unresolved = project.standing(TROUBLES, LISTED, recent=True)
    ever = project.standing(TROUBLES, unresolved.total + LISTED)
    counts = activity.counts_by_type(reader, scope, since)
    found = Activity(
        **dict(_changes(reader, since, activity.changed_links(reader, scope, since, 2 * LISTED))),
        since=since,
        days=max(0, (reader.now - since).days),
        project=asked.folder if asked else None,
        total_count=sum(counts.values()),
        memories_by_type=counts,
        recent_memories=project.memories(activity.stored(reader, scope, since, LISTED)),
        unresolved_count=unresolved.total,
        unresolved_problems=project.memories(unresolved.ids),
        older_problems=project.memories(ever.ids[unresolved.total :]),
        decisions=project.memories(
            project.standing([MemoryType.DECISION], LISTED, recent=True).ids
        ),
        edited_memories=project.memories(activity.edited(reader, scope, since, LISTED)),
        pinned=[memory for memory in project.always() if memory.pinned],
        open_tasks=project.memories(tasks.ids),
        open_task_count=tasks.total,
    )
    # Whoever asks about another project knows that it is one.
    return context.with_warnings(found).model_copy(update={"elsewhere": {}})


@read()
def what_changed(context: Context, request: requests.WhatChanged) -> Changes:
    """List the links that were recorded or ended since a time."""
    changed = activity.changed_links(context.reader, Scope(), request.since)
    return _changes(context.reader, request.since, changed)


@read(text=replies.statistics)
def get_memory_statistics(context: Context, _: requests.Nothing) -> Statistics:
    """Count the memories and links."""
    return activity.statistics(context.reader)


@read(ignores_project=True)
def health(context: Context, _: requests.Nothing) -> Health:
    """Tell the state of the store and of its daemon."""
    workspace, caller = context.workspace, context.caller
    engine, vectors, sync = workspace.store.db.engine, workspace.vectors, workspace.sync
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
    found.db_path, found.database_size_bytes = workspace.location.shown, engine.size()
    found.daemon_pid = os.getpid()
    found.pending_embeddings = len(vectors.pending) if caller.embeddings else 0
    found.unpushed_changes = len(sync.waiting(context.reader)) if sync else None
    found.notices = (
        [*workspace.notices, sync.trouble] if sync and sync.trouble else workspace.notices
    )
    return found


def _changes(reader: Reader, since: datetime, links: list[Relationship]) -> Changes:
    ended = (link for link in links if (at := link.properties.end_recorded_at) and at >= since)
    return Changes(
        new_relationships=[link for link in links if link.properties.recorded_at >= since],
        invalidated_relationships=list(ended),
        titles=reader.titles(links),
    )
