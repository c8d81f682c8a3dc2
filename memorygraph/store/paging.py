"""Reads a whole store, a page at a time."""

import base64
import struct
from collections.abc import Callable, Iterator, Mapping

from memorygraph.catalogue import VECTOR_SIZE
from memorygraph.engines.base import Row
from memorygraph.models.records import Change
from memorygraph.models.results import Page
from memorygraph.store import adoption, rows
from memorygraph.store.database import EVERYTHING
from memorygraph.store.store import Store

# Each passage of a memory: how far into the text it begins, and its vector.
Passages = list[tuple[float, list[float]]]

MODEL_SETTING = "embedding_model"
PAGE_CHARACTERS = 4_000_000
_VECTOR = struct.Struct(f"<{VECTOR_SIZE}f")


def page(store: Store, after: str, limit: int, with_vectors: bool = False) -> Page:
    """The memories that follow an id, with their versions and the links that leave them."""
    found = _read(store, store.db.column("memories/page", after=after, limit=limit), with_vectors)
    # A FalkorDB graph that nobody has written to yet gives no rows at all.
    found.total = store.db.value("memories/count") or 0
    return found


def whole(store: Store, limit: int, *, with_vectors: bool = False) -> Iterator[Page]:
    """Read the memories that there are now. Other threads can use the store between the pages."""
    for ids in batches_of_ids(store, limit):
        while ids:
            with store.db.seeing(None):
                found = _read(store, ids, with_vectors)
            yield found
            read = found.records.memories
            ids = ids[ids.index(read[-1].id) + 1 :] if read else []


def batches_of_ids(store: Store, limit: int) -> list[list[str]]:
    """The ids of all memories, in order."""
    with store.db.seeing(None):
        ids = store.db.column("memories/page", after="", limit=EVERYTHING)
    return [ids[at : at + limit] for at in range(0, len(ids), limit)]


def pages(after: Callable[[str], Page]) -> Iterator[Page]:
    """Ask for one page after another."""
    last = ""
    while (found := after(last)).records.memories:
        yield found
        last = found.records.memories[-1].id


def unadopted(store: Store) -> Page:
    """The links that memorygraphMCP wrote, in a graph that we have only looked at."""
    links = [rows.to_link(row) for row in adoption.strangers_links(store.db, EVERYTHING)]
    return Page(records=Change(links=links))


def unpacked(vectors: Mapping[str, list[tuple[float, str]]]) -> dict[str, Passages]:
    """Read the vectors of a page."""
    return {
        key: [(position, list(_VECTOR.unpack(base64.b64decode(text)))) for position, text in packed]
        for key, packed in vectors.items()
    }


def passage_rows(passages: Mapping[str, Passages]) -> list[Row]:
    """The rows of `index/create_passages`."""
    return [
        {"id": f"{key}#{n}", "memory_id": key, "position": position, "vector": vector}
        for key in passages
        for n, (position, vector) in enumerate(passages[key])
    ]


def _read(store: Store, ids: list[str], with_vectors: bool) -> Page:
    """Read as many of these memories as fit on a page."""
    db, change, size = store.db, Change(), 0
    while ids and size < PAGE_CHARACTERS:
        part, ids = ids[:200], ids[200:]
        nodes = {node["id"]: node for node in db.column("memories/get", ids=part)}
        change.memories += [adoption.completed(nodes[key]) for key in part if key in nodes]
        size += sum(len(node.get("content") or "") for node in nodes.values())
    ids = [memory.id for memory in change.memories]
    change.versions = store.versions([m.id for m in change.memories if m.version > 1])
    change.links = sorted(store.links_leaving(ids), key=lambda k: (k.from_memory_id, k.id))
    found = Page(records=change)
    if with_vectors and ids:
        found.model = db.setting(MODEL_SETTING) or None
        wanted, in_range = set(ids), db.run("index/passages", first=ids[0], last=ids[-1])
        for row in (row for row in in_range if row["memory_id"] in wanted):
            packed = base64.b64encode(_VECTOR.pack(*row["vector"])).decode()
            found.vectors.setdefault(row["memory_id"], []).append((row["position"], packed))
    return found
