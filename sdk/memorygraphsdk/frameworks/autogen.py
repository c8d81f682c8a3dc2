"""AutoGen's `Memory`."""

import asyncio
import json
from typing import Any

from autogen_core import CancellationToken
from autogen_core.memory import (
    Memory,
    MemoryContent,
    MemoryMimeType,
    MemoryQueryResult,
    UpdateContextResult,
)
from autogen_core.model_context import ChatCompletionContext
from autogen_core.models import SystemMessage

from memorygraphsdk.client import MemoryGraphClient
from memorygraphsdk.shelf import FACTS, Shelf, as_text, described, standing


class MemoryGraphMemory(Memory):
    """If it is `shared`, it recalls from the whole store. It only ever clears what it added."""

    def __init__(
        self,
        client: MemoryGraphClient | None = None,
        name: str = "default",
        limit: int = 5,
        *,
        shared: bool = False,
    ) -> None:
        self._shelf, self._owns_client = Shelf(client, f"autogen:{name}"), client is None
        self._limit, self._shared = limit, shared

    async def add(
        self, content: MemoryContent, cancellation_token: CancellationToken | None = None
    ) -> None:
        kind = getattr(content.mime_type, "value", content.mime_type)
        data = {
            "mime_type": kind,
            "metadata": content.metadata,
            "is_json": isinstance(content.content, dict),
        }
        await asyncio.to_thread(self._shelf.put, _text(content), data)

    async def query(
        self,
        query: str | MemoryContent,
        cancellation_token: CancellationToken | None = None,
        **_: Any,
    ) -> MemoryQueryResult:
        return MemoryQueryResult(results=await asyncio.to_thread(self._found, _text(query)))

    async def update_context(self, model_context: ChatCompletionContext) -> UpdateContextResult:
        messages = await model_context.get_messages()
        found = (
            await self.query(str(messages[-1].content))
            if messages
            else MemoryQueryResult(results=[])
        )
        if lines := [f"- {_text(result)[:2000]}" for result in found.results]:
            await model_context.add_message(SystemMessage(content="\n".join([FACTS, *lines])))
        return UpdateContextResult(memories=found)

    async def clear(self) -> None:
        await asyncio.to_thread(self._shelf.clear)

    async def close(self) -> None:
        if self._owns_client:
            await asyncio.to_thread(self._shelf.client.close)

    def _found(self, query: str) -> list[MemoryContent]:
        if self._shared:
            return [
                MemoryContent(
                    content=as_text(m), mime_type=MemoryMimeType.TEXT, metadata=described(m)
                )
                for m in standing(self._shelf.client, query, self._limit)
            ]
        return [
            MemoryContent(
                content=json.loads(entry.text) if entry.data.get("is_json") else entry.text,
                mime_type=entry.data.get("mime_type", MemoryMimeType.TEXT),
                metadata=entry.data.get("metadata"),
            )
            for entry, _ in self._shelf.recall(query, self._limit)
        ]


def _text(given: str | MemoryContent) -> str:
    content = given if isinstance(given, str) else given.content
    if not isinstance(content, str | dict):
        raise ValueError("MemoryGraph keeps text and JSON, and no images or bytes.")
    return content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
