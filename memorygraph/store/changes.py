"""Keeps the log of changes that `undo` works from."""

import json
import uuid
import zlib
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from memorygraph.models.changes import (
    LinkEnd,
    LinkStep,
    MemoryStep,
    Origin,
    SettingStep,
    Touched,
    Unfinished,
    Write,
)
from memorygraph.models.records import KEPT, Change, Commit, Memory
from memorygraph.models.results import Named
from memorygraph.models.tending import Logged
from memorygraph.store.reader import Reader
from memorygraph.store.session import EVERYTHING

KEPT_FOR = timedelta(days=30)
_OWN_SETTINGS = f"{KEPT}own:"


class ChangeFilter(NamedTuple):
    """Which writes are meant. None lets everything pass."""

    tenant: str | None = None
    user: str | None = None
    changes: Sequence[str] | None = None
    conversation: str | None = None
    mentions: str | None = None
    source: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    is_undone: bool | None = None
    other_than: Sequence[str] | None = None


def describe(
    reader: Reader, commit: Commit, stored: Mapping[str, Memory], origin: Origin
) -> Write | None:
    """Say what a commit that is about to be written touches, if it can be undone."""
    change, key = commit.change, str(uuid.uuid4())
    touched, whole = _touched(reader, change, stored), key
    if origin.conversation and origin.in_parts:
        whole = str(uuid.uuid5(uuid.NAMESPACE_URL, origin.model_dump_json()))
        # An import notes what it has read, and would not read it again if that note stayed.
        own = [name for name in change.settings if name.startswith(_OWN_SETTINGS)]
        before = reader.settings_named(own)
        for name in own:
            after = checksum(change.settings[name])
            touched.settings[name] = SettingStep(before=before.get(name, ""), after=after)
    if touched == Touched():
        return None
    kinds = {memory.source.kind if memory.source else None for memory in change.memories}
    return Write(
        **dict(origin),
        id=key,
        change=whole,
        at=commit.at,
        sequence=commit.sequence,
        source=kinds.pop() if len(kinds) == 1 else None,
        touched=touched,
    )


def doomed(reader: Reader, change: Change) -> Change | None:
    """The records that a change is about to delete, and the links that it leaves waiting."""
    if not change.deleted and not change.deleted_links and not change.waiting_links:
        return None
    memories = reader.memories(change.deleted)
    leaving = reader.links_leaving(link.from_memory_id for link in change.deleted_links)
    unlinked = {link.id for link in change.deleted_links}
    links = [*reader.links_during(memories), *(link for link in leaving if link.id in unlinked)]
    return Change(
        memories=list(memories.values()),
        versions=reader.versions([key for key in memories if memories[key].version > 1]),
        links=list({link.id: link for link in [*change.waiting_links, *links]}.values()),
    )


def add(reader: Reader, write: Write) -> None:
    touched = write.touched
    stored = sum(step.before is None for step in touched.memories.values())
    linked = [step.ends[0] for step in touched.links.values()]
    subjects = list(touched.memories) or touched.deleted or linked
    row = {
        **write.model_dump(exclude={"touched"}),
        "stored": stored,
        "edited": len(touched.memories) - stored,
        "deleted": len(touched.deleted),
        "links": len(touched.links) + len(touched.deleted_links),
        "subject": subjects[0] if len(subjects) == 1 else None,
        "undone": False,
        "at": write.model_dump(mode="json", include={"at"})["at"],
        "touched": touched.model_dump_json(exclude_defaults=True),
    }
    row["actor"] = row.pop("user")
    reader.session.run("changes/load", rows=[row])
    if touched.undone:
        marks = [{"id": key, "undone": undone} for key, undone in touched.undone.items()]
        reader.session.run("changes/mark", rows=marks)


def prune(reader: Reader) -> None:
    reader.session.run("changes/prune", before=reader.now - KEPT_FOR)


def summaries(reader: Reader, among: ChangeFilter, limit: int, offset: int = 0) -> list[Logged]:
    """The changes that touched any record, the latest first."""
    found = []
    end = min(offset + limit, EVERYTHING)
    for row in reader.session.run("changes/summaries", limit=end, **among._asdict())[offset:]:
        subject = Named(id=row["subject"], title="") if row["subject"] else None
        more = {"subject": subject if row["parts"] == 1 else None, "user": row["actor"]}
        found.append(Logged.model_validate(row | more | {"is_undone": not row["standing"]}))
    return found


def writes(reader: Reader, among: ChangeFilter, records: int) -> tuple[list[Write], bool]:
    """The latest writes, until they have touched so many records, and whether that is all."""
    sizes = reader.session.run(
        "changes/sizes", limit=min(records + 1, EVERYTHING), **among._asdict()
    )
    ids = []
    for row in sizes:
        if records > 0:
            ids.append(row["id"])
            records -= max(1, row["size"])
    found = {}
    for node in reader.session.column("changes/get", ids=ids) if ids else []:
        more = {"user": node.get("actor"), "touched": json.loads(node["touched"])}
        found[node["id"]] = Write.model_validate(node | more)
    return [found[key] for key in ids], len(ids) == len(sizes)


def unfinished_since(reader: Reader, time: datetime) -> list[Write]:
    """Everyone's undos that stand, and wait for a memory to come back. The latest comes first."""
    among = ChangeFilter(mentions='"unfinished":{', since=time, is_undone=False)
    return writes(reader, among, EVERYTHING)[0]


def starting(reader: Reader, among: ChangeFilter, column: str, prefix: str) -> set[str]:
    """The ids of the changes, or of the conversations, that begin like this."""
    found = reader.session.run("changes/starting", prefix=prefix, **among._asdict())
    return {row[column] for row in found if row[column]}


def mention(memory_id: str) -> str:
    """How a write that touched a memory names it. The beginning of a generated id will do."""
    quoted = json.dumps(memory_id, ensure_ascii=False)
    is_prefix = len(memory_id) >= 4 and not memory_id.strip("0123456789abcdef-")
    return quoted[:-1] if is_prefix else quoted


def checksum(value: str) -> int:
    return zlib.crc32(value.encode())


def _touched(reader: Reader, change: Change, stored: Mapping[str, Memory]) -> Touched:
    touched = Touched(
        deleted=change.deleted,
        deleted_links=[link.id for link in change.deleted_links],
        undone=change.undone,
        unfinished=Unfinished(
            links=[k.id for k in change.waiting_links], steps=change.waiting_steps
        ),
    )
    versions = {key: memory.version for key, memory in stored.items()}
    for memory in change.memories:
        if (before := versions.get(memory.id)) != memory.version:
            touched.memories[memory.id] = MemoryStep(before=before, after=memory.version)
    new = {memory.id for memory in change.memories} - stored.keys()
    sources = {link.from_memory_id for link in change.links} - new
    ends = {link.id: LinkEnd.of(link.properties) for link in reader.links_leaving(sources)}
    for link in change.links:
        step = LinkStep(ends=link.ends, before=ends.get(link.id), after=LinkEnd.of(link.properties))
        if step.before != step.after:
            touched.links[link.id] = step
    return touched
