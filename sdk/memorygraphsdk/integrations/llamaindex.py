"""A chat memory and a retriever, in the shape of LlamaIndex's former classes."""

from collections.abc import Iterable
from typing import Any, Self

from memorygraphsdk.client import MemoryGraphClient
from memorygraphsdk.shelf import Chat, described, standing


class MemoryGraphChatMemory:
    def __init__(
        self, api_key: str | None = None, session_id: str = "default", api_url: str | None = None
    ) -> None:
        self.client, self.session_id = MemoryGraphClient(api_key, api_url), session_id
        self._chat = Chat(self.client, f"session:{session_id}")

    @classmethod
    def from_defaults(cls, *arguments: Any, **named: Any) -> Self:
        return cls(*arguments, **named)

    def get(self, input: str | None = None, **_: Any) -> list[Any]:
        return self.get_all()

    def get_all(self) -> list[Any]:
        from llama_index.core.llms import ChatMessage

        roles = {"human": "user", "ai": "assistant"}
        return [
            ChatMessage(role=roles.get(role, role), content=e.text)
            for role, e in self._chat.turns()
        ]

    def put(self, message: Any) -> None:
        self._chat.add(
            getattr(message.role, "value", message.role), message.content or "", "llamaindex"
        )

    def set(self, messages: Iterable[Any]) -> None:
        old = self._chat.entries()
        for message in messages:
            self.put(message)
        self._chat.remove(old)

    def reset(self) -> None:
        self._chat.clear()


class MemoryGraphRetriever:
    def __init__(
        self,
        api_key: str | None = None,
        memory_types: list[str] | None = None,
        api_url: str | None = None,
        min_importance: float | None = None,
    ) -> None:
        self.client = MemoryGraphClient(api_key, api_url)
        self.memory_types, self.min_importance = memory_types, min_importance

    def retrieve(self, query: str, limit: int = 5) -> list[dict[str, Any]]:
        among = {"memory_types": self.memory_types, "min_importance": self.min_importance}
        return [
            {"id": m.id, "text": m.content, "metadata": described(m), "score": m.score}
            for m in standing(self.client, query, limit, **among)
        ]

    def retrieve_with_relationships(
        self, query: str, limit: int = 5, max_depth: int = 1
    ) -> list[dict[str, Any]]:
        found = self.retrieve(query, limit)
        for item in found:
            item["related"] = [
                {
                    "id": near.memory.id,
                    "text": near.memory.content,
                    "metadata": described(near.memory),
                }
                | {"relationship_type": near.relationship_type, "strength": near.strength}
                for near in self.client.get_related_memories(item["id"], max_depth=max_depth)
            ]
        return found
