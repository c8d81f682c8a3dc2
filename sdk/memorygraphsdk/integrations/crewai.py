"""A crew's values by key."""

from typing import Any

from memorygraphsdk.client import MemoryGraphClient
from memorygraphsdk.shelf import Shelf


class MemoryGraphCrewMemory:
    def __init__(
        self, api_key: str | None = None, api_url: str | None = None, crew_id: str = "default"
    ) -> None:
        self.client, self.crew_id = MemoryGraphClient(api_key, api_url), crew_id
        self._shelf = Shelf(self.client, f"crew:{crew_id}")

    def save(self, key: str, value: Any, metadata: dict[str, Any] | None = None) -> None:
        old = [entry for entry in self._shelf.entries(f"key:{key}") if entry.data["key"] == key]
        self._shelf.put(str(value), {"key": key, "metadata": metadata or {}}, tags=[f"key:{key}"])
        self._shelf.remove(old)

    def get(self, key: str) -> str | None:
        found = [e for e in self._shelf.entries() if e.data.get("key", e.memories[0].title) == key]
        return found[-1].text if found else None

    def search(self, query: str, limit: int = 10) -> list[dict[str, Any]]:
        return [
            {"id": hit.id, "key": entry.data.get("key", hit.title), "value": entry.text}
            | {"metadata": entry.data.get("metadata", {}), "score": hit.score}
            for entry, hit in self._shelf.recall(query, limit)
        ]

    def clear(self) -> None:
        self._shelf.clear()

    reset = clear
