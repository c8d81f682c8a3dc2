"""Answers the commands that look after a store: backup, restore, purge and doctor."""

import shutil
import uuid
from collections.abc import Iterator

from memorygraph.backup import restoring
from memorygraph.backup.backups import Backups
from memorygraph.errors import ConfigurationError, MemoryGraphError, MemoryNotFoundError
from memorygraph.models import commands, requests
from memorygraph.models.records import Change
from memorygraph.models.results import Checked, Finding, Named, Restored, Result, Saved
from memorygraph.operations import team
from memorygraph.operations.context import Caller, Workspace
from memorygraph.search.filters import Filter
from memorygraph.store import paging
from memorygraph.text import numbers

LOW_DISK_BYTES = 200 * 2**20
_REPAIR = "Run `memorygraph repair`."


def backup(space: Workspace, _: Caller, __: requests.Nothing) -> Saved:
    return Saved(path=str(_backups(space).take(space.store, "backup")))


def restore(space: Workspace, caller: Caller, request: commands.Restore) -> Restored:
    store, backups = space.store, _backups(space)
    with backups.busy:
        present = set(Filter().passing(store.db))
        at, lost = restoring.deleted_since(backups, request.at, present)

    def plan() -> tuple[Change, str]:
        # Anything that has come back meanwhile stays as it is now.
        back = store.memories(memory.id for memory in lost.memories)
        lost.memories = [memory for memory in lost.memories if memory.id not in back]
        lost.versions = [version for version in lost.versions if version.memory.id not in back]
        team.log_change(store, caller, "restore", lost)
        return lost, "{}"

    if not request.dry_run:
        store.commit(uuid.uuid4().hex, plan)
    named = [Named(id=memory.id, title=memory.title) for memory in lost.memories]
    return Restored(at=at, memories=named, relationships=len(lost.links))


def scrub(space: Workspace, _: Caller, request: requests.DeleteMemory) -> Result:
    if not _backups(space).scrub(space.store, request.memory_id):
        raise MemoryNotFoundError(request.memory_id)
    return Result()


def check(space: Workspace, caller: Caller, _: requests.Nothing) -> Checked:
    findings = []
    for part, look in {"store": _store, "index": _index, "backups": _safety_copy}.items():
        try:
            findings += [Finding(part=part, state=state, fix=fix) for state, fix in look(space)]
        except (MemoryGraphError, ValueError) as error:
            findings.append(Finding(part=part, state=str(error), fix=_REPAIR))
    if caller.embeddings:
        space.vectors.await_fresh()
    state = space.vectors.state if caller.embeddings else "off (MEMORY_EMBEDDINGS=off)"
    fix = "Go online once, name a folder, or set MEMORY_EMBEDDINGS=off."
    waiting = f"; {numbers.memories(len(space.vectors.pending))} to embed" * caller.embeddings
    findings.append(Finding(part="model", state=state + waiting, fix=fix * ("unavail" in state)))
    return Checked(findings=findings)


def _store(space: Workspace) -> Iterator[tuple[str, str]]:
    memories = links = 0
    for page in paging.whole(space.store, 200, with_vectors=True):
        memories, links = memories + len(page.records.memories), links + len(page.records.links)
    yield f"{numbers.records(memories, links)} can be read", ""


def _index(space: Workspace) -> Iterator[tuple[str, str]]:
    db = space.store.db
    with db.lock:
        space.store.keywords.finish()
        missing = len(db.column("index/unindexed"))
        surplus = db.value("search/corpus") + missing - db.value("memories/count")
    if missing or surplus:
        yield f"{missing} memories are missing and {surplus} stale", "Run `memorygraph reindex`."
    else:
        yield "every memory is in it", ""


def _safety_copy(space: Workspace) -> Iterator[tuple[str, str]]:
    if not (backups := space.backups):
        yield "none are kept for a server: use its own, or `memorygraph export`", ""
        return
    again = "Run `memorygraph backup`."
    with backups.busy:
        kept, last = backups.snapshots(), space.store.sequence
        if not kept or not kept[-1].is_sound():
            yield "the latest snapshot is missing or damaged", again
            return
        numbers = {commit.sequence for commit in backups.journal.commits(after=kept[-1].after)}
        if lost := len(set(range(kept[-1].after + 1, last + 1)) - numbers):
            yield f"{lost} writes are missing from the journal", again
        else:
            size, since = backups.size() / 2**20, kept[0].finished
            yield f"complete back to {since:%FT%TZ}; {size:.1f} MB in {backups.folder}", ""
    if (free := shutil.disk_usage(backups.folder).free) < LOW_DISK_BYTES:
        yield f"only {free // 2**20} MB of the disk are free", "Free some space."


def _backups(space: Workspace) -> Backups:
    if not space.backups:
        raise ConfigurationError(
            "Only an embedded store has a safety copy. For a server, use its own backups, or "
            "`memorygraph export`."
        )
    return space.backups
