"""Takes in what was written around us: by memorygraphMCP on a server, or by a raw query."""

import itertools
import uuid
from functools import partial

from memorygraph.engines.base import Row
from memorygraph.models import access
from memorygraph.models.kinds import MemoryType, RelationshipType, suggestion
from memorygraph.models.lenient import json_object
from memorygraph.models.records import Memory, title_from
from memorygraph.repository import projects
from memorygraph.store import rows, writing
from memorygraph.store.database import Database
from memorygraph.store.keywords import KeywordIndex
from memorygraph.store.postings import fingerprint
from memorygraph.store.session import EVERYTHING, Session

BATCH = 500
# The properties that queries compare, and which must therefore be in the form that we write.
_FILTERED = (
    "type",
    "tags",
    "importance",
    "created_at",
    "valid_from",
    "valid_until",
    "audience",
    "circle",
)


def complete_records(db: Database) -> None:
    """Give memories and links the properties that they lack. This only adds."""

    def memories(session: Session) -> int:
        found = [completed(node) for node in session.column("adopt/memories", limit=BATCH)]
        if found:
            session.run("adopt/fill_memories", rows=[rows.from_memory(memory) for memory in found])
        return len(found)

    def links(session: Session) -> int:
        found = sorted(strangers_links(session, BATCH), key=lambda row: row["type"])
        for kind, group in itertools.groupby(found, key=lambda row: row["type"]):
            filled = [rows.from_link(rows.to_link(r)) | {"handle": r["handle"]} for r in group]
            session.run("adopt/fill_links", TYPE=kind, rows=filled)
        return len(found)

    def versions(session: Session) -> int:
        found = list(map(rows.to_version, session.column("adopt/versions", limit=BATCH)))
        if found:
            session.run("versions/save", rows=list(map(rows.from_version, found)))
        return len(found)

    def commits(session: Session) -> int:
        found = session.run("adopt/without_commit", limit=BATCH)
        for row in found:
            row["git_commit"] = str((json_object(row.pop("context")) or {}).get("git_commit") or "")
        if found:
            session.run("adopt/fill_commits", rows=found)
        return len(found)

    for step in (memories, links, versions, commits):
        while db.write(step):
            pass
    if "adopt/unshelved" in db.queries:
        ids = db.read(lambda session: session.column("adopt/unshelved"))
        for at in range(0, len(ids), BATCH):
            db.write(partial(writing.shelve, ids=ids[at : at + BATCH]))


def completed(node: Row) -> Memory:
    """Read a node as it will be once adopted."""
    memory = rows.to_memory(node)
    if node.get("title") is None:
        memory.title = title_from(memory.content)
    if node.get("version") is None and memory.context and memory.context.project_path:
        memory.project = memory.project or projects.name_of(memory.context.project_path)
    return memory


def strangers_links(session: Session, limit: int) -> list[Row]:
    """The links that are not adopted yet, each with an id."""
    found = session.run("adopt/links", types=list(RelationshipType), limit=limit)
    for row in found:
        name = repr([row[part] for part in ("from_id", "type", "to_id", "handle")])
        row["r"]["id"] = row["r"].get("id") or str(uuid.uuid5(uuid.NAMESPACE_URL, name))
    return found


def correct_index(db: Database, index: KeywordIndex, notes: list[str]) -> list[str]:
    """After a raw write, put right all that is derived, and list the memories with new text."""
    believed = {row["id"]: row for row in db.read(lambda s: s.run("index/fingerprints"))}
    ids = db.read(lambda session: session.column("memories/page", after="", limit=EVERYTHING))
    gone, reworded = list(believed.keys() - set(ids)), []
    for at in range(0, len(ids), BATCH):
        reworded += db.write(partial(_corrected, ids[at : at + BATCH], believed, index, notes))

    def forget(session: Session) -> None:
        index.forget(session, [*reworded, *gone])
        session.run("index/delete_passages", ids=[*reworded, *gone])
        session.run("versions/delete", ids=gone)

    db.write(forget)
    index.is_behind = True
    return reworded


def _corrected(
    ids: list[str],
    believed: dict[str, Row],
    index: KeywordIndex,
    notes: list[str],
    session: Session,
) -> list[str]:
    """Put some memories' properties in our form, and list those whose text the index lacks."""
    declared = session.shared.queries["memories/replace"].parameters["rows"]
    reworded, invalid, moved = [], [], []
    for node in session.column("memories/get", ids=ids):
        memory = rows.to_memory(node)
        entry = believed.get(memory.id)
        if not entry or entry["fingerprint"] != fingerprint(memory):
            reworded.append(memory.id)
        elif entry["audience"] != access.audience_of(memory)["audience"]:
            moved.append(memory)
        row = rows.from_memory(memory)
        (bound,) = declared.bind([row])
        if any(node.get(name) != bound[name] for name in _FILTERED):
            invalid.append(row)
        for name in ("type", "importance"):
            if (given := node.get(name)) != bound[name]:
                hint = suggestion(str(given), MemoryType) if name == "type" else ""
                notes.append(
                    f"The {name} of {memory.id}, {given!r}, is not valid, "
                    f"and became {bound[name]!r}.{hint}"
                )
    if invalid:
        session.run("memories/replace", rows=invalid)
    writing.shelve(session, ids)
    index.set_audiences(session, moved)
    return reworded
