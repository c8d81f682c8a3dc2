"""Purges a memory, or the secrets in one, from the store and from all else in the home folder."""

from contextlib import nullcontext

from memorygraph.backup import compacting
from memorygraph.erasing import redacting, working_files
from memorygraph.erasing.purging import Deleted, Purge
from memorygraph.errors import ConfigurationError, MemoryNotFoundError
from memorygraph.models import requests
from memorygraph.models.records import Change
from memorygraph.models.results import Written
from memorygraph.models.tending import Changed, RedactMemories
from memorygraph.operations.runtime import ids
from memorygraph.operations.runtime.context import Job
from memorygraph.operations.runtime.registry import maintenance
from memorygraph.store.reader import Reader


@maintenance()
def purge(job: Job, request: requests.DeleteMemory) -> Written:
    """Take a deleted or merged memory out of all that is kept of it, and out of working files."""
    workspace, backups = job.workspace, job.workspace.backups
    with backups.busy if backups else nullcontext():
        deleted = Deleted(workspace.store, backups)
        key = ids.among_generated(request.memory_id, deleted.ids)
        if key not in deleted.ids:
            raise MemoryNotFoundError(key)
        copies = deleted.with_copies(key)
        erasure = workspace.store.read(lambda reader: Purge(reader, deleted, copies)).erasure()
        working_files.erase(workspace.home, erasure.purged)
        erasure.apply(workspace.store, backups)
        if backups:
            compacting.compact(workspace.location, workspace.store, backups)
    return Written(id=key)


@maintenance()
def redact_memories(job: Job, request: RedactMemories) -> Changed:
    """Redact stored memories with their history, and purge the secrets as `purge` would."""
    workspace, backups = job.workspace, job.workspace.backups
    if workspace.sync:
        raise ConfigurationError(
            "Turso would bring the text back from your other machines. Store it again without "
            "the secret, and run `memorygraph delete ID --purge`."
        )

    def read(reader: Reader) -> Change:
        memories = [reader.memory(key) for key in request.ids]
        keys = [memory.id for memory in memories]
        links = reader.links_leaving(keys)
        return Change(memories=memories, versions=reader.versions(keys), links=links)

    records = workspace.store.read(read)
    deleted = Deleted(workspace.store, backups).ids
    working_files.erase(workspace.home, [*records.memories, *(v.memory for v in records.versions)])
    redacting.erasure(records, deleted).apply(workspace.store, backups)
    if backups:
        compacting.compact(workspace.location, workspace.store, backups)
    return Changed(changed=len(redacting.kinds_by_memory(records)))
