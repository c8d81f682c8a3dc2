"""A conversation's messages."""

from typing import Any

from memorygraphsdk.client import MemoryGraphClient
from memorygraphsdk.shelf import Chat


class MemoryGraphAutoGenHistory:
    def __init__(
        self,
        api_key: str | None = None,
        conversation_id: str = "default",
        api_url: str | None = None,
    ) -> None:
        self.client, self.conversation_id = MemoryGraphClient(api_key, api_url), conversation_id
        self._chat = Chat(self.client, f"conversation:{conversation_id}")

    def add_message(self, role: str, content: str, metadata: dict[str, Any] | None = None) -> None:
        self._chat.add(role, content, "autogen", metadata=metadata)

    def get_messages(self, limit: int = 100) -> list[dict[str, Any]]:
        """The latest messages, oldest first."""
        return [
            {"role": role, "content": entry.text}
            | ({"metadata": entry.data["metadata"]} if entry.data.get("metadata") else {})
            for role, entry in self._chat.turns()[::-1][:limit][::-1]
        ]

    def clear(self) -> None:
        self._chat.clear()
