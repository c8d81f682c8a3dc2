"""Reads and writes, through the service, what a project has from files."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from memorygraph.formats.records import BATCH_CHARACTERS, BATCH_RECORDS
from memorygraph.models.ledgers import Ledger, LedgerKind
from memorygraph.models.records import Change, Memory, Relationship
from memorygraph.models.sources import ListSources, ReadLedger, ReadSources, WriteSources
from memorygraph.operations.runtime.calls import StoreClient, call
from memorygraph.operations.sources import (
    follow_sources,
    list_sources,
    read_ledger,
    read_sources,
    write_sources,
)
from memorygraph.repository.projects import Project

# Told how many records have been written.
Progress = Callable[[int], None]

IDS_AT_ONCE = 200


@dataclass
class Stored:
    """What the store has for one project."""

    ledger: Ledger
    memories: dict[str, Memory] = field(default_factory=dict)
    # By the id that was asked for. On a team server, a memory may be stored under another.
    by_id: dict[str, Memory] = field(default_factory=dict)
    leaving: dict[str, list[Relationship]] = field(default_factory=dict)
    first_versions: dict[str, Memory] = field(default_factory=dict)


def ledger_of(
    store: StoreClient, project: Project, kind: LedgerKind = "file", parts: Sequence[str] = ()
) -> Ledger:
    asked = ReadLedger(projects=project.names, kind=kind, parts=list(parts))
    return call(store, read_ledger, asked).ledger


def read(store: StoreClient, project: Project, *, everything: bool = False) -> Stored:
    """Read the project's memories that come from files, or all that it has."""
    stored = Stored(ledger_of(store, project))
    listed = call(store, list_sources, ListSources(projects=project.names, everything=everything))
    look_up(store, stored, listed.ids)
    return stored


def with_ids(store: StoreClient, ids: Iterable[str]) -> Stored:
    stored = Stored(Ledger())
    look_up(store, stored, ids)
    return stored


def look_up(store: StoreClient, stored: Stored, ids: Iterable[str]) -> None:
    """Add the memories that have these ids, in whatever project."""
    wanted = [key for key in dict.fromkeys(ids) if key not in stored.by_id]
    for at in range(0, len(wanted), IDS_AT_ONCE):
        found = call(store, read_sources, ReadSources(ids=wanted[at : at + IDS_AT_ONCE]))
        stored.by_id |= found.memories
        stored.first_versions |= found.first_versions
        for memory in found.memories.values():
            stored.memories[memory.id], stored.leaving[memory.id] = memory, []
        for link in found.links:
            stored.leaving[link.from_memory_id].append(link)


def write(
    store: StoreClient,
    project: Project,
    change: Change,
    ledger: Ledger | None,
    progress: Progress,
    kind: LedgerKind = "file",
    parts: Sequence[str] = (),
    *,
    is_requested: bool = True,
) -> None:
    """Send a change in batches. The ledger goes with the last, so it never runs ahead."""
    operation = write_sources if is_requested else follow_sources
    batch, size, done = Change(), 0, 0
    for record in _in_order(change):
        # A batch of links alone has no source, and could not be undone by one.
        room = BATCH_RECORDS if isinstance(record, Memory) else 2 * BATCH_RECORDS
        if batch.size >= room or size >= BATCH_CHARACTERS:
            call(store, operation, WriteSources(change=batch))
            done += batch.size
            progress(done)
            batch, size = Change(), 0
        if isinstance(record, Memory):
            batch.memories.append(record)
            size += len(record.content)
        else:
            batch.links.append(record)
    if batch.size or ledger:
        request = WriteSources(
            change=batch, projects=project.names, ledger=ledger, kind=kind, parts=list(parts)
        )
        call(store, operation, request)
        progress(done + batch.size)


def _in_order(change: Change) -> list[Memory | Relationship]:
    """Each link comes right after the later of its two memories."""
    positions = {memory.id: position for position, memory in enumerate(change.memories)}

    def position(record: Memory | Relationship) -> int:
        ids = [record.id] if isinstance(record, Memory) else record.ends
        return max(positions.get(key, 0) for key in ids)

    records: list[Memory | Relationship] = [*change.memories, *change.links]
    return sorted(records, key=position)
