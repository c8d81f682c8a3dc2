"""LangGraph's long-term store, and a LangChain retriever."""

import asyncio
import hashlib
import json
import operator
from collections.abc import Iterable
from typing import Any

from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
)
from pydantic import Field

from memorygraphsdk.client import MemoryGraphClient
from memorygraphsdk.shelf import Entry, Shelf, as_text, described, standing

_COMPARISONS = {f"${name}": getattr(operator, name) for name in ("eq", "ne", "gt", "lt")}
_COMPARISONS |= {"$gte": operator.ge, "$lte": operator.le}


class MemoryGraphRetriever(BaseRetriever):
    """Recalls from the whole store."""

    client: MemoryGraphClient = Field(default_factory=MemoryGraphClient)
    k: int = 5
    memory_types: list[str] | None = None

    def _get_relevant_documents(self, query: str, **_: Any) -> list[Document]:
        found = standing(self.client, query, self.k, memory_types=self.memory_types)
        return [
            Document(as_text(memory), id=memory.id, metadata=described(memory)) for memory in found
        ]


class MemoryGraphStore(BaseStore):
    """Each item is a memory. A search with a query is ranked by recall."""

    def __init__(self, client: MemoryGraphClient | None = None, name: str = "default") -> None:
        self._shelf = Shelf(client, f"langgraph:{name}")

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return [self._run(op) for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _run(self, op: Op) -> Result:
        if isinstance(op, SearchOp):
            return self._search(op)
        if isinstance(op, ListNamespacesOp):
            spaces = {tuple(entry.data["namespace"]) for entry in self._shelf.entries()}
            kept = (s for s in spaces if all(_fits(s, c) for c in op.match_conditions or ()))
            return sorted({space[: op.max_depth] for space in kept})[
                op.offset : op.offset + op.limit
            ]
        stored = self._shelf.entries(_tag("item", [*op.namespace, op.key]))
        if isinstance(op, GetOp):
            return Item(**_fields(stored[-1])) if stored else None
        self._put(op, stored)
        return None

    def _put(self, op: PutOp, stored: list[Entry]) -> None:
        # The new value is there before the old one goes.
        if op.value is not None:
            tags = [_tag("item", [*op.namespace, op.key])]
            tags += [_tag("under", op.namespace[:n]) for n in range(len(op.namespace) + 1)]
            created = _fields(stored[0])["created_at"].isoformat() if stored else None
            data = {"namespace": op.namespace, "key": op.key, "created_at": created}
            self._shelf.put(json.dumps(dict(op.value), ensure_ascii=False), data, tags=tags)
        self._shelf.remove(stored)

    def _search(self, op: SearchOp) -> list[SearchItem]:
        tag, end = _tag("under", op.namespace_prefix), op.offset + op.limit
        if op.query:
            hits = self._shelf.recall(op.query, 1000 if op.filter else end, tag)
            items = [SearchItem(**_fields(entry), score=hit.score) for entry, hit in hits]
        else:
            items = [SearchItem(**_fields(entry)) for entry in self._shelf.entries(tag)]
        return [item for item in items if _passes(item.value, op.filter or {})][op.offset : end]


def _tag(kind: str, path: Iterable[str]) -> str:
    return f"{kind}:{hashlib.sha256(json.dumps(list(path)).encode()).hexdigest()[:16]}"


def _fields(entry: Entry) -> dict[str, Any]:
    written, created = entry.memories[0].created_at, entry.data["created_at"]
    place = {"namespace": tuple(entry.data["namespace"]), "key": entry.data["key"]}
    times = {
        "created_at": written.fromisoformat(created) if created else written,
        "updated_at": written,
    }
    return {"value": json.loads(entry.text), **place, **times}


def _fits(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    size = len(condition.path)
    part = (
        namespace[:size] if condition.match_type == "prefix" else namespace[len(namespace) - size :]
    )
    return size <= len(namespace) and all(
        w in ("*", n) for w, n in zip(condition.path, part, strict=True)
    )


def _passes(value: Any, wanted: Any) -> bool:
    if not isinstance(wanted, dict):
        return bool(value == wanted)
    try:
        return all(
            _COMPARISONS[key](value, inner)
            if key in _COMPARISONS
            else _passes(value.get(key), inner)
            for key, inner in wanted.items()
        )
    except (TypeError, AttributeError):
        return False
