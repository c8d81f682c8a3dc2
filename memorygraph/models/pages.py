"""A store's records on their way out, a page at a time."""

import base64
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence

from memorygraph.models.records import Change, Relationship
from memorygraph.models.results import Result


class Page(Result):
    """Memories in id order, with their versions and the links that leave them."""

    records: Change
    # How many memories the store has, and the ids of them all, where that was asked.
    total: int = 0
    ids: list[str] = []
    model: str | None = None
    # By memory id, each passage's position and its packed vector.
    vectors: dict[str, list[tuple[float, str]]] = {}
    # Why records were left out, if any were.
    skipped: list[str] = []

    def unpacked_vectors(self) -> dict[str, list[tuple[float, list[float]]]]:
        return {
            key: [(position, _unpacked(vector)) for position, vector in passages]
            for key, passages in self.vectors.items()
        }


def packed(vector: Sequence[float]) -> str:
    """A vector as base64 of 32-bit floats."""
    return base64.b64encode(struct.pack(f"<{len(vector)}f", *vector)).decode()


def _unpacked(text: str) -> list[float]:
    return [number for (number,) in struct.iter_unpack("<f", base64.b64decode(text))]


def in_turn(page_after: Callable[[str], Page]) -> Iterator[Page]:
    """Ask for one page after another. If the first lists `ids`, keep to those memories."""
    found = page_after("")
    wanted = set(found.ids)
    while found.records.memories:
        records, last = found.records, found.records.memories[-1].id
        if wanted:
            records.memories = [memory for memory in records.memories if memory.id in wanted]
            records.versions = [v for v in records.versions if v.memory.id in wanted]
        yield found
        found = page_after(last)


def consistent(pages: Iterable[Page]) -> Iterator[Page]:
    """Hold each link back until both its memories have come, and drop it if one never does.

    Between two pages, a memory may have been stored or deleted.
    """
    seen: set[str] = set()
    waiting: dict[str, list[Relationship]] = {}
    for page in pages:
        ids = [memory.id for memory in page.records.memories]
        seen.update(ids)
        links = [link for key in ids for link in waiting.pop(key, [])]
        for link in page.records.links:
            if link.from_memory_id not in seen:
                continue
            if link.to_memory_id in seen:
                links.append(link)
            else:
                waiting.setdefault(link.to_memory_id, []).append(link)
        page.records.links = links
        yield page
