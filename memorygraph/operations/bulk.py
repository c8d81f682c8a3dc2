"""Moves records in and out in batches, and rebuilds the index."""

import logging
import uuid
from functools import partial
from pathlib import Path

from memorygraph.errors import ValidationError
from memorygraph.formats import original_sqlite, records
from memorygraph.models import commands, requests
from memorygraph.models.records import KEPT, Change, Relationship
from memorygraph.models.results import Imported, Indexed, Page, Result
from memorygraph.operations import memories
from memorygraph.operations.context import Caller, Workspace
from memorygraph.store import paging
from memorygraph.store.store import Store
from memorygraph.text import numbers

log = logging.getLogger(__name__)


def import_records(
    store: Store, _: Caller, request: commands.ImportRecords
) -> tuple[Change, Imported]:
    """Plan one batch. What is overwritten stays as a version, and what is equal is left alone."""
    return _planned(store, request.model_copy(update={"assumed": []}))


def _planned(store: Store, request: commands.ImportRecords) -> tuple[Change, Imported]:
    change, report, now = Change(), Imported(), store.now()
    stored = store.memories(memory.id for memory in request.records.memories)
    for memory in request.records.memories:
        if memory.id not in stored:
            change.memories.append(memory)
            report.added_memories += 1
            continue
        fields = records.overwritten_fields(
            stored[memory.id], memory, request.given_fields.get(memory.id)
        )
        edit = (
            Change() if request.skip_duplicates else memories.edit(stored[memory.id], fields, now)
        )
        change.memories += edit.memories
        change.versions += edit.versions
        report.updated_memories += len(edit.memories)
        report.unchanged_memories += not edit.memories
    change.versions += [v for v in request.records.versions if v.memory.id not in stored]
    _plan_links(store, request, change, report)
    return change, report


def preview_import(space: Workspace, _: Caller, request: commands.ImportRecords) -> Imported:
    return _planned(space.store, request)[1]


def apply_change(_: Store, __: Caller, request: commands.ApplyChange) -> tuple[Change, Result]:
    return request.change, Result()


def export_page(space: Workspace, _: Caller, request: commands.ExportPage) -> Page:
    return paging.page(space.store, request.after, request.limit, request.with_vectors)


def keep_vectors(space: Workspace, request: commands.ApplyChange, _: Change, __: Result) -> None:
    if request.model and request.vectors:
        space.vectors.take(request.model, paging.unpacked(request.vectors))


def catch_up(space: Workspace, caller: Caller, _: requests.Nothing) -> Indexed:
    remaining = space.store.keywords.catch_up()
    # For a tenant, the number would count others' memories. Its next search finishes the job.
    return Indexed(remaining=0 if caller.tenant else remaining)


def reindex(space: Workspace, _: Caller, __: requests.Nothing) -> Indexed:
    space.store.keywords.clear()
    space.vectors.clear()
    return Indexed(remaining=space.store.db.value("memories/count"))


def bring_in_original(store: Store, path: Path, home: Path) -> list[str]:
    """Copy memorygraphMCP's SQLite store in, once, and give what its owner should be told.

    Records that are already here are passed over, so an interrupted run carries on.
    """
    # The name follows a home that moves, so the file is not brought in a second time there.
    name = path.relative_to(home).as_posix() if path.is_relative_to(home) else path.as_uri()
    marker = f"{KEPT}imported:{name!a}"
    if not path.is_file() or store.db.setting(marker):
        return []
    report = Imported()

    def plan(batch: commands.ImportRecords) -> tuple[Change, str]:
        batch.skip_duplicates = True
        change, done = import_records(store, Caller(), batch)
        return change, done.model_dump_json()

    try:
        for batch in records.batches(original_sqlite.read(path), report.skipped):
            answer = store.commit(uuid.uuid4().hex, partial(plan, batch))
            report.add(Imported.model_validate_json(answer))
    except ValidationError as error:
        return [f"{error} It is tried again at the next start."]
    store.commit(uuid.uuid4().hex, lambda: (Change(settings={marker: "yes"}), "{}"))
    for reason in report.skipped:
        log.warning("%s: %s", path, reason)
    skipped = f"; the daemon's log has {len(report.skipped)} notes on it" if report.skipped else ""
    counted = numbers.records(
        report.added_memories + report.unchanged_memories,
        report.added_relationships + report.unchanged_relationships,
    )
    return [f"Brought in {counted} from {path}, which was left unchanged{skipped}."]


def _plan_links(
    store: Store, request: commands.ImportRecords, change: Change, report: Imported
) -> None:
    links = request.records.links
    if not links:
        return
    present = store.titles(links).keys() | {memory.id for memory in change.memories}
    present |= set(request.assumed)
    stored = {link.id: link for link in store.links_leaving(link.from_memory_id for link in links)}
    pairs = {(link.type, link.ends) for link in stored.values()}
    for link in links:
        known = stored.get(link.id)
        if absent := [end for end in link.ends if end not in present]:
            report.skipped.append(
                f"Skipped the {link.type} link from {link.from_memory_id} to {link.to_memory_id}: "
                f"there is no memory {absent[0]}."
            )
        elif not known and (link.id or (link.type, link.ends) not in pairs):
            link.id = link.id or str(
                uuid.uuid5(uuid.NAMESPACE_URL, repr((str(link.type), link.ends)))
            )
            change.links.append(link)
            stored[link.id] = link
            pairs.add((link.type, link.ends))
            report.added_relationships += 1
        elif known and not request.skip_duplicates and _brings_an_end(known, link):
            change.links = [*(other for other in change.links if other.id != link.id), link]
            report.updated_relationships += 1
        else:
            report.unchanged_relationships += 1


def _brings_an_end(stored: Relationship, given: Relationship) -> bool:
    """Ending is the only change that a link can have, and an older file must not undo it."""
    same = (stored.type, stored.ends) == (given.type, given.ends)
    return same and bool(given.properties.end_recorded_at) and not stored.properties.end_recorded_at
