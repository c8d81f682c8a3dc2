"""CrewAI's memory storage: `Memory(storage=storage, embedder=storage.embedder)`."""

import asyncio
import hashlib
import math
from collections import Counter
from datetime import datetime
from typing import Any

from crewai.memory.types import MemoryRecord, ScopeInfo

from memorygraphsdk.client import MemoryGraphClient
from memorygraphsdk.shelf import Entry, Shelf

Found = list[tuple[MemoryRecord, float]]

REMEMBERED_TEXTS = 1000
# All are below the similarity from which CrewAI has its model merge two records.
_SCORES = {"high": 0.8, "medium": 0.6, "low": 0.4}


class MemoryGraphStorage:
    """CrewAI hands a search only a vector. `embedder` makes ones that stand for their texts, so
    recall does the ranking and no embedding service is needed. Any other embedder works too.
    """

    def __init__(self, client: MemoryGraphClient | None = None, crew_id: str = "default") -> None:
        self._shelf = Shelf(client, f"crewai:{crew_id}")
        self._texts: dict[tuple[float, ...], str] = {}

    def embedder(self, texts: list[str]) -> list[list[float]]:
        vectors = [
            [byte - 127.5 for byte in hashlib.sha512(text.encode()).digest()] for text in texts
        ]
        self._texts = dict(list(self._texts.items())[-REMEMBERED_TEXTS:])
        self._texts.update(zip(map(tuple, vectors), texts, strict=True))
        return vectors

    def save(self, records: list[MemoryRecord]) -> None:
        for record in records:
            old = self._shelf.entries(f"record:{record.id}")
            vector = record.embedding or (old[-1].data["vector"] if old else [])
            data = {"record": record.model_dump(mode="json", exclude={"content"})}
            own = [] if tuple(vector) in self._texts else [round(number, 6) for number in vector]
            self._shelf.put(
                record.content,
                data | {"vector": own},
                tags=[f"record:{record.id}", *record.categories],
            )
            self._shelf.remove(old)

    def update(self, record: MemoryRecord) -> None:
        self.save([record])

    def search(
        self,
        query_embedding: list[float],
        scope_prefix: str | None = None,
        categories: list[str] | None = None,
        metadata_filter: dict[str, Any] | None = None,
        limit: int = 10,
        min_score: float = 0.0,
    ) -> Found:
        if text := self._texts.get(tuple(query_embedding)):
            hits = enumerate(self._shelf.recall(text, 200))
            scored = [(entry, _SCORES[hit.match or "low"] - n / 1000) for n, (entry, hit) in hits]
        else:
            scored = [
                (e, _cosine(query_embedding, e.data["vector"])) for e in self._shelf.entries()
            ]
        found = [(_record(entry), score) for entry, score in scored if score >= min_score]
        found = [
            pair for pair in found if _passes(pair[0], scope_prefix, categories, metadata_filter)
        ]
        return sorted(found, key=lambda pair: -pair[1])[:limit]

    def delete(
        self,
        scope_prefix: str | None = None,
        categories: list[str] | None = None,
        record_ids: list[str] | None = None,
        older_than: datetime | None = None,
        metadata_filter: dict[str, Any] | None = None,
    ) -> int:
        def is_doomed(record: MemoryRecord) -> bool:
            is_old = not older_than or record.created_at.timestamp() < older_than.timestamp()
            is_named = record_ids is None or record.id in record_ids
            return (
                is_old and is_named and _passes(record, scope_prefix, categories, metadata_filter)
            )

        self._shelf.remove(doomed := [e for e in self._shelf.entries() if is_doomed(_record(e))])
        return len(doomed)

    def reset(self, scope_prefix: str | None = None) -> None:
        self.delete(scope_prefix)

    def get_record(self, record_id: str) -> MemoryRecord | None:
        return next(map(_record, reversed(self._shelf.entries(f"record:{record_id}"))), None)

    def list_records(
        self, scope_prefix: str | None = None, limit: int = 200, offset: int = 0
    ) -> list[MemoryRecord]:
        return self._under(scope_prefix)[offset : offset + limit]

    def count(self, scope_prefix: str | None = None) -> int:
        return len(self._under(scope_prefix))

    def list_categories(self, scope_prefix: str | None = None) -> dict[str, int]:
        return dict(
            Counter(name for record in self._under(scope_prefix) for name in record.categories)
        )

    def list_scopes(self, parent: str = "/") -> list[str]:
        base = parent.rstrip("/")
        steps = {
            record.scope[len(base) :].strip("/").partition("/")[0] for record in self._under(parent)
        }
        return sorted(f"{base}/{step}" for step in steps if step)

    def get_scope_info(self, scope: str) -> ScopeInfo:
        times = [record.created_at for record in self._under(scope)]
        return ScopeInfo(
            path=scope,
            record_count=len(times),
            categories=sorted(self.list_categories(scope)),
            oldest_record=min(times, default=None),
            newest_record=max(times, default=None),
            child_scopes=self.list_scopes(scope),
        )

    async def asave(self, records: list[MemoryRecord]) -> None:
        await asyncio.to_thread(self.save, records)

    async def asearch(self, *arguments: Any, **named: Any) -> Found:
        return await asyncio.to_thread(self.search, *arguments, **named)

    async def adelete(self, *arguments: Any, **named: Any) -> int:
        return await asyncio.to_thread(self.delete, *arguments, **named)

    def _under(self, scope: str | None) -> list[MemoryRecord]:
        return [r for r in map(_record, reversed(self._shelf.entries())) if _passes(r, scope)]


def _record(entry: Entry) -> MemoryRecord:
    return MemoryRecord(content=entry.text, **entry.data["record"])


def _passes(
    record: MemoryRecord,
    scope: str | None,
    categories: list[str] | None = None,
    metadata: dict[str, Any] | None = None,
) -> bool:
    return (
        f"{record.scope.rstrip('/')}/".startswith(f"{(scope or '').rstrip('/')}/")
        and (not categories or bool({*categories} & {*record.categories}))
        and all(record.metadata.get(key) == value for key, value in (metadata or {}).items())
    )


def _cosine(a: list[float], b: list[float]) -> float:
    size = math.hypot(*a) * math.hypot(*b) if len(a) == len(b) else 0
    return sum(x * y for x, y in zip(a, b, strict=True)) / size if size else 0
