"""Answers the commands that look after a store: backup, restore, compact and doctor."""

import shutil
from collections.abc import Iterator

from memorygraph.backup import compacting, restoring
from memorygraph.backup.backups import Backups
from memorygraph.errors import ConfigurationError, MemoryGraphError
from memorygraph.models import commands, requests
from memorygraph.models.records import Change
from memorygraph.models.results import Checked, Finding, Named, Restored, Result, Saved
from memorygraph.operations.runtime import dispatch
from memorygraph.operations.runtime.context import Context, Job, Workspace
from memorygraph.operations.runtime.registry import maintenance
from memorygraph.store import paging
from memorygraph.text import numbers

LOW_DISK_BYTES = 200 * 2**20
_REPAIR = "Run `memorygraph repair`."


@maintenance()
def backup(job: Job, _: requests.Nothing) -> Saved:
    """Take a snapshot."""
    return Saved(path=str(_backups_of(job.workspace).take(job.workspace.store, "backup")))


@maintenance()
def restore(job: Job, request: commands.Restore) -> Restored:
    """Bring back what was there at a time, and is deleted now."""
    backups = _backups_of(job.workspace)
    with backups.busy:
        present = set(job.workspace.store.read(paging.ids_after))
        at, lost = restoring.deleted_since(backups, request.at, present)

    def plan(context: Context) -> tuple[Change, Result]:
        # Anything that has come back meanwhile stays as it is now.
        back = context.reader.memories(memory.id for memory in lost.memories)
        lost.memories = [memory for memory in lost.memories if memory.id not in back]
        lost.versions = [version for version in lost.versions if version.memory.id not in back]
        return lost, Result()

    if not request.dry_run:
        dispatch.commit(job, plan)
    named = [Named(id=memory.id, title=memory.title) for memory in lost.memories]
    return Restored(at=at, memories=named, relationships=len(lost.links))


@maintenance()
def compact(job: Job, _: requests.Nothing) -> Result:
    """Copy the store into a new file, which has no dead space and nothing that was deleted."""
    compacting.compact(job.workspace.location, job.workspace.store, _backups_of(job.workspace))
    return Result()


@maintenance(ignores_project=True)
def check(job: Job, _: requests.Nothing) -> Checked:
    """Check the store, the index, the backups and the model."""
    findings = []
    for part, look in {"store": _store, "index": _index, "backups": _safety_copy}.items():
        try:
            findings += [
                Finding(part=part, state=state, fix=fix) for state, fix in look(job.workspace)
            ]
        except (MemoryGraphError, ValueError) as error:
            fix = "Run `memorygraph reindex`." if part == "index" else _REPAIR
            findings.append(Finding(part=part, state=str(error), fix=fix))
    return Checked(findings=[*findings, _model(job)])


def _model(job: Job) -> Finding:
    if not job.caller.embeddings:
        return Finding(part="model", state="off (MEMORY_EMBEDDINGS=off)")
    vectors = job.workspace.vectors
    vectors.await_fresh()
    found = Finding(
        part="model", state=f"{vectors.state}; {numbers.memories(len(vectors.pending))} to embed"
    )
    if vectors.state.startswith("unavailable"):
        found.fix = "Go online once, name a folder, or set MEMORY_EMBEDDINGS=off."
    return found


def _store(workspace: Workspace) -> Iterator[tuple[str, str]]:
    memories = links = 0
    for page in paging.whole(workspace.store, 200, with_vectors=True):
        memories, links = memories + len(page.records.memories), links + len(page.records.links)
    yield f"{numbers.records(memories, links)} can be read", ""


def _index(workspace: Workspace) -> Iterator[tuple[str, str]]:
    missing, surplus = workspace.store.keywords.faults()
    if missing or surplus:
        yield f"{missing} memories are missing and {surplus} stale", "Run `memorygraph reindex`."
    else:
        yield "every memory is in it", ""


def _safety_copy(workspace: Workspace) -> Iterator[tuple[str, str]]:
    if not (backups := workspace.backups):
        yield "none are kept for a server: use its own, or `memorygraph export`", ""
        return
    again = "Run `memorygraph backup`."
    with backups.busy:
        kept, last = backups.snapshots(), workspace.store.sequence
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


def _backups_of(workspace: Workspace) -> Backups:
    if not workspace.backups:
        raise ConfigurationError(
            "Only an embedded store has a safety copy. For a server, use its own backups, or "
            "`memorygraph export`."
        )
    return workspace.backups
