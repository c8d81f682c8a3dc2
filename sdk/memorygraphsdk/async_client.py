"""The asynchronous client: the same methods, each run in a worker thread."""

import asyncio
import functools
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from memorygraphsdk.client import MemoryGraphClient
from memorygraphsdk.models import Memory

P = ParamSpec("P")
R = TypeVar("R")


def _awaitable(
    method: Callable[Concatenate[MemoryGraphClient, P], R],
) -> Callable[Concatenate["AsyncMemoryGraphClient", P], Coroutine[Any, Any, R]]:
    async def call(self: "AsyncMemoryGraphClient", /, *args: P.args, **kwargs: P.kwargs) -> R:
        return await asyncio.to_thread(method, self._client, *args, **kwargs)

    functools.update_wrapper(call, method)
    return call


class AsyncMemoryGraphClient:
    """See `MemoryGraphClient`."""

    def __init__(
        self,
        api_key: str | None = None,
        api_url: str | None = None,
        timeout: float = 30.0,
        *,
        retries: int = 3,
    ) -> None:
        self._client = MemoryGraphClient(api_key, api_url, timeout, retries=retries)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def iter_memories(self, **filters: Any) -> AsyncIterator[Memory]:
        """Go through every page of a search."""
        memories = self._client.iter_memories(**filters)
        while memory := await asyncio.to_thread(next, memories, None):
            yield memory

    close = _awaitable(MemoryGraphClient.close)
    create_memory = _awaitable(MemoryGraphClient.create_memory)
    get_memory = _awaitable(MemoryGraphClient.get_memory)
    get_history = _awaitable(MemoryGraphClient.get_history)
    update_memory = _awaitable(MemoryGraphClient.update_memory)
    delete_memory = _awaitable(MemoryGraphClient.delete_memory)
    search_memories = _awaitable(MemoryGraphClient.search_memories)
    search_page = _awaitable(MemoryGraphClient.search_page)
    recall_memories = _awaitable(MemoryGraphClient.recall_memories)
    create_relationship = _awaitable(MemoryGraphClient.create_relationship)
    end_relationship = _awaitable(MemoryGraphClient.end_relationship)
    get_related_memories = _awaitable(MemoryGraphClient.get_related_memories)
    list_memories = _awaitable(MemoryGraphClient.list_memories)
    count_memories = _awaitable(MemoryGraphClient.count_memories)
    edit_memories = _awaitable(MemoryGraphClient.edit_memories)
    delete_memories = _awaitable(MemoryGraphClient.delete_memories)
    merge_memories = _awaitable(MemoryGraphClient.merge_memories)
    delete_relationship = _awaitable(MemoryGraphClient.delete_relationship)
    list_projects = _awaitable(MemoryGraphClient.list_projects)
    rename_project = _awaitable(MemoryGraphClient.rename_project)
    switch_project = _awaitable(MemoryGraphClient.switch_project)
    review = _awaitable(MemoryGraphClient.review)
    dismiss_finding = _awaitable(MemoryGraphClient.dismiss_finding)
    list_changes = _awaitable(MemoryGraphClient.list_changes)
    undo = _awaitable(MemoryGraphClient.undo)
