"""The Python API."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self

from pydantic_core import to_jsonable_python

from memorygraph import settings
from memorygraph.client.client import Client
from memorygraph.errors import MemoryNotFoundError, ValidationError
from memorygraph.importers import files
from memorygraph.interfaces.api_tending import Tending
from memorygraph.models import results
from memorygraph.models.kinds import MemoryType, RelationshipType
from memorygraph.models.records import Memory, Relationship, RelationshipProperties, Version
from memorygraph.models.requests import SearchQuery

# A datetime or ISO 8601 text. Without an offset it is local time.
Time = datetime | str
LinkTypes = Sequence[RelationshipType | str]


class MemoryGraph(Tending):
    """The store that the agents use, from Python. Use it with `async with`, or call `close`.

    It is configured by the same environment variables as the server. `home` stands for
    MEMORYGRAPH_HOME, and `sqlite_path` for MEMORY_SQLITE_PATH.
    """

    def __init__(
        self,
        home: str | PathLike[str] | None = None,
        *,
        sqlite_path: str | PathLike[str] | None = None,
    ) -> None:
        paths = {"MEMORYGRAPH_HOME": home, "MEMORY_SQLITE_PATH": sqlite_path}
        self.settings = settings.load({name: str(Path(p)) for name, p in paths.items() if p})
        self._client = Client(self.settings)

    async def __aenter__(self) -> Self:
        await self.connect()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def connect(self) -> bool:
        """Open the store now, to learn of any trouble. Otherwise the first call opens it."""
        await self._call("health")
        return True

    async def initialize_schema(self) -> None:
        """The same as `connect`: opening a store brings its schema up to date."""
        await self.connect()

    async def close(self) -> None:
        """Let go of the daemon. A later call connects again."""
        await asyncio.to_thread(self._client.close)

    disconnect = close

    async def store_memory(self, memory: Memory) -> str:
        """Store a memory and give its id. One with the id of a stored memory edits that."""
        memory.id = str((await self._call("put_memory", memory=memory))["id"])
        return memory.id

    async def get_memory(
        self,
        memory_id: str,
        include_relationships: bool = True,
        *,
        as_of: Time | None = None,
        known_at: Time | None = None,
    ) -> Memory | None:
        """Read a memory, or None. For its links, see `get_related_memories`."""
        when = {"as_of": as_of, "known_at": known_at}
        try:
            found = await self._call(
                "get_memory", memory_id=memory_id, include_relationships=False, **when
            )
        except MemoryNotFoundError:
            return None
        return Memory(**found["memory"])

    async def get_memory_versions(self, memory_id: str) -> list[Version]:
        """List a memory's earlier versions, oldest first."""
        found = await self._call("get_memory", memory_id=memory_id, include_history=True)
        return results.Detail(**found).versions

    async def update_memory(self, memory: Memory) -> bool:
        """Save an edited memory, and tell whether it exists. The earlier version is kept."""
        try:
            await self._call("put_memory", memory=memory, must_exist=True)
        except MemoryNotFoundError:
            return False
        return True

    async def delete_memory(self, memory_id: str) -> bool:
        """Delete a memory with its versions and links, and tell whether it existed."""
        try:
            await self._call("delete_memory", memory_id=memory_id)
        except MemoryNotFoundError:
            return False
        return True

    async def recall_memories(
        self,
        query: str,
        memory_types: Sequence[MemoryType | str] | None = None,
        project_path: str | None = None,
        limit: int = 20,
        offset: int = 0,
        *,
        as_of: Time | None = None,
        known_at: Time | None = None,
    ) -> list[Memory]:
        """Find the memories that answer a question, best first."""
        found = await self._call(
            "recall_memories",
            query=query,
            memory_types=memory_types,
            project_path=project_path,
            limit=limit,
            offset=offset,
            as_of=as_of,
            known_at=known_at,
        )
        return [hit.memory for hit in results.Hits(**found).hits]

    async def search_memories(self, search_query: SearchQuery) -> list[Memory]:
        """Find the memories that have given words and pass given filters."""
        return (await self.search_memories_paginated(search_query)).results

    async def search_memories_paginated(self, search_query: SearchQuery) -> results.PaginatedResult:
        """Search, and also tell how many there are and where the next page starts."""
        found = results.Hits(**await self._call("search_memories", **dict(search_query)))
        end = found.offset + len(found.hits)
        return results.PaginatedResult(
            results=[hit.memory for hit in found.hits],
            total_count=found.total,
            limit=search_query.limit,
            offset=found.offset,
            has_more=end < found.total,
            next_offset=end if end < found.total else None,
        )

    async def create_relationship(
        self,
        from_memory_id: str,
        to_memory_id: str,
        relationship_type: RelationshipType | str,
        properties: RelationshipProperties | None = None,
        *,
        strength: float | None = None,
        confidence: float | None = None,
        context: str | None = None,
        valid_from: Time | None = None,
        valid_until: Time | None = None,
        supersedes: str | None = None,
    ) -> str:
        """Link two memories and give the link's id. Keywords outrank `properties`."""
        written = await self._call(
            "create_relationship",
            from_memory_id=from_memory_id,
            to_memory_id=to_memory_id,
            relationship_type=relationship_type,
            properties=properties,
            strength=strength,
            confidence=confidence,
            context=context,
            valid_from=valid_from,
            valid_until=valid_until,
            supersedes=supersedes,
        )
        return str(written["id"])

    async def get_related_memories(
        self,
        memory_id: str,
        relationship_types: LinkTypes | None = None,
        max_depth: int = 2,
        as_of: Time | None = None,
        *,
        known_at: Time | None = None,
    ) -> list[tuple[Memory, Relationship]]:
        """List the memories within reach, nearest first, each with the link that arrives at it."""
        pairs: list[tuple[Memory, Relationship]] = []
        while True:
            found = await self._call(
                "get_related_memories",
                memory_id=memory_id,
                relationship_types=relationship_types,
                max_depth=max_depth,
                as_of=as_of,
                known_at=known_at,
                offset=len(pairs),
            )
            pairs += [(near.memory, near.links[0]) for near in results.Related(**found).neighbours]
            if len(pairs) >= found["total"]:
                return pairs

    async def invalidate_relationship(
        self,
        relationship_id: str,
        invalidated_by: str | None = None,
        *,
        valid_until: Time | None = None,
    ) -> None:
        """End a link, by default now. It stays in the history."""
        await self._call(
            "end_relationship",
            relationship_id=relationship_id,
            invalidated_by=invalidated_by,
            valid_until=valid_until,
        )

    async def get_relationship_history(
        self,
        memory_id: str,
        relationship_types: LinkTypes | None = None,
        limit: int = 100,
        offset: int = 0,
    ) -> list[Relationship]:
        """List a memory's links, ended ones too, the earliest first."""
        found = await self._call(
            "get_relationship_history",
            memory_id=memory_id,
            relationship_types=relationship_types,
            limit=limit,
            offset=offset,
        )
        return results.Links(**found).links

    async def what_changed(self, since: Time) -> dict[str, list[Relationship]]:
        """Give `new_relationships` and `invalidated_relationships` since a time."""
        found = results.Changes(**await self._call("what_changed", since=since))
        return {name: links for name, links in found if name != "titles"}

    async def search_relationships_by_context(
        self,
        scope: str | None = None,
        conditions: Sequence[str] | None = None,
        has_evidence: bool | None = None,
        evidence: Sequence[str] | None = None,
        components: Sequence[str] | None = None,
        temporal: str | None = None,
        limit: int = 20,
    ) -> list[Relationship]:
        """Find current links by what their context says, strongest first."""
        found = await self._call(
            "search_relationships_by_context",
            scope=scope,
            conditions=conditions,
            has_evidence=has_evidence,
            evidence=evidence,
            components=components,
            temporal=temporal,
            limit=limit,
        )
        return results.Links(**found).links

    async def get_recent_activity(
        self, days: int = 7, project: str | None = None, *, since: Time | None = None
    ) -> dict[str, Any]:
        """Give the briefing, with the fields of `Activity`. Without a project, it covers all."""
        found = await self._call(
            "get_recent_activity", days=days, project=project or "*", since=since
        )
        return dict(results.Activity(**found))

    async def get_memory_statistics(self) -> dict[str, Any]:
        """Give the store's totals."""
        return results.Statistics(**await self._call("get_memory_statistics")).as_original()

    async def export(
        self, path: str | PathLike[str], format: Literal["json", "markdown"] = "json"
    ) -> tuple[int, int]:
        """Write everything out, and give the numbers of memories and of links."""
        return await asyncio.to_thread(files.export, self._client, Path(path), format)

    async def import_file(
        self, path: str | PathLike[str], *, skip_duplicates: bool = False
    ) -> results.Imported:
        """Bring in a file or a folder, as `memorygraph import` does."""
        self._begin_change()
        return await asyncio.to_thread(
            files.import_file, self._client, Path(path), skip_duplicates=skip_duplicates
        )

    def _begin_change(self) -> None:
        self._client.begin_conversation()

    async def _call(self, operation: str, /, **arguments: Any) -> Any:
        try:
            plain = {name: _plain(value) for name, value in arguments.items()}
        except ValueError as error:
            raise ValidationError(
                f"Validation error: {error}. Use plain text and JSON values."
            ) from None
        return await asyncio.to_thread(self._client.call, operation, plain)


def _plain(value: object) -> object:
    """A record sends only what its author set, so that the store fills in its own times."""
    if isinstance(value, Memory | RelationshipProperties):
        given = value.model_dump(mode="json", warnings=False)
        # Appending to the default list of tags does not mark that field as set.
        return {
            k: v for k, v in given.items() if k in value.model_fields_set or (k == "tags" and v)
        }
    return value if isinstance(value, str) else to_jsonable_python(value)
