"""Takes in what was written around us: by memorygraphMCP on a server, or by a raw query."""

import itertools
import uuid

from memorygraph import projects
from memorygraph.engines.base import Row
from memorygraph.models import access
from memorygraph.models.kinds import RelationshipType
from memorygraph.models.records import Memory, title_from
from memorygraph.store import rows
from memorygraph.store.database import Database
from memorygraph.store.keywords import KeywordIndex, fingerprint

BATCH = 500
# The properties that queries compare, and which must therefore be in the form that we write.
_FILTERED = ("type", "tags", "importance", "created_at", "valid_from", "audience", "circle")


def adopt(db: Database) -> None:
    """Give memories and links the properties that they lack. This only adds."""

    def memories() -> int:
        found = [completed(node) for node in db.column("adopt/memories", limit=BATCH)]
        if found:
            db.run("adopt/fill_memories", rows=[rows.from_memory(memory) for memory in found])
        return len(found)

    def links() -> int:
        found = sorted(strangers_links(db, BATCH), key=lambda row: row["type"])
        for kind, group in itertools.groupby(found, key=lambda row: row["type"]):
            filled = [rows.from_link(rows.to_link(r)) | {"handle": r["handle"]} for r in group]
            db.run("adopt/fill_links", RelationshipType(kind), rows=filled)
        return len(found)

    for step in (memories, links):
        while db.atomically(step):
            pass


def completed(node: Row) -> Memory:
    """Read a node as it will be once adopted."""
    memory = rows.to_memory(node)
    if node.get("title") is None:
        memory.title = title_from(memory.content)
    if node.get("version") is None and memory.context and memory.context.project_path:
        memory.project = memory.project or projects.name_of(memory.context.project_path)
    return memory


def strangers_links(db: Database, limit: int) -> list[Row]:
    """The links that are not adopted yet, each with an id."""
    found = db.run("adopt/links", types=list(RelationshipType), limit=limit)
    for row in found:
        name = repr([row[part] for part in ("from_id", "type", "to_id", "handle")])
        row["r"]["id"] = row["r"].get("id") or str(uuid.uuid5(uuid.NAMESPACE_URL, name))
    return found


def mend(db: Database, index: KeywordIndex) -> list[str]:
    """After a raw write, put right all that is derived, and list the memories with new text."""
    adopt(db)
    believed = {row["id"]: row for row in db.run("index/fingerprints")}
    reworded, after = [], ""
    while ids := db.column("memories/page", after=after, limit=BATCH):
        after, invalid, moved = ids[-1], [], []
        for node in db.column("memories/get", ids=ids):
            memory = rows.to_memory(node)
            entry = believed.pop(memory.id, None)
            if not entry or entry["fingerprint"] != fingerprint(memory):
                reworded.append(memory.id)
            elif entry["audience"] != access.audience_of(memory)["audience"]:
                moved.append(memory)
            row = rows.from_memory(memory)
            (bound,) = db.queries["memories/replace"].parameters["rows"].bind([row])
            if any(node.get(name) != bound[name] for name in _FILTERED):
                invalid.append(row)
        if invalid:
            db.run("memories/replace", rows=invalid)
        index.set_audiences(moved)

    def forget() -> None:
        index.forget([*reworded, *believed])
        db.run("index/delete_passages", ids=[*reworded, *believed])
        db.run("versions/delete", ids=list(believed))

    db.atomically(forget)
    index.behind = True
    return reworded
