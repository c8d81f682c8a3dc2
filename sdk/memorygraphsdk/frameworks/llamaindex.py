"""A memory block and a retriever for LlamaIndex."""

import asyncio
from typing import Any

from llama_index.core.llms import ChatMessage
from llama_index.core.memory import BaseMemoryBlock
from llama_index.core.retrievers import BaseRetriever
from llama_index.core.schema import NodeWithScore, QueryBundle, TextNode
from pydantic import Field

from memorygraphsdk.client import MemoryGraphClient
from memorygraphsdk.shelf import Chat, as_prompt, as_text, described, standing


class MemoryGraphBlock(BaseMemoryBlock[str]):
    """Keeps the messages that overflow short-term memory, and recalls by the latest one."""

    name: str = "memorygraph"
    client: MemoryGraphClient = Field(default_factory=MemoryGraphClient, exclude=True)
    session_id: str = "default"
    limit: int = 5
    # Whether to recall from the whole store, and not only from this session.
    shared: bool = False

    async def _aput(self, messages: list[ChatMessage]) -> None:
        for message in (message for message in messages if message.content):
            await asyncio.to_thread(
                self._chat.add, message.role.value, str(message.content), "llamaindex"
            )

    async def _aget(self, messages: list[ChatMessage] | None = None, **_: Any) -> str:
        query = next((m.content for m in reversed(messages or []) if m.content), "")
        if self.shared or not query:
            return as_prompt(await asyncio.to_thread(standing, self.client, query, self.limit))
        found = await asyncio.to_thread(self._chat.recall, query, self.limit)
        return as_prompt([hit for _, hit in found])

    def clear(self) -> None:
        self._chat.clear()

    @property
    def _chat(self) -> Chat:
        return Chat(self.client, f"session:{self.session_id}")


class MemoryGraphRetriever(BaseRetriever):
    """Recalls from the whole store."""

    def __init__(
        self, client: MemoryGraphClient | None = None, limit: int = 5, **among: Any
    ) -> None:
        super().__init__()
        self._client, self._limit, self._among = client or MemoryGraphClient(), limit, among

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return [
            NodeWithScore(
                node=TextNode(id_=m.id, text=as_text(m), metadata=described(m)), score=m.score
            )
            for m in standing(self._client, query_bundle.query_str, self._limit, **self._among)
        ]

    async def _aretrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return await asyncio.to_thread(self._retrieve, query_bundle)
