"""The Python API's methods for tending a memory. Their filters are those of `Selection`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from memorygraph.models.projects import ProjectList, ProjectSummary
from memorygraph.models.records import Memory
from memorygraph.models.tending import (
    CountMemories,
    Counts,
    Listing,
    ListMemories,
    Log,
    Logged,
    Review,
    ReviewFinding,
)


class Tending(ABC):
    """A part of `MemoryGraph`."""

    async def list_memories(self, limit: int = 30, offset: int = 0, **filters: Any) -> Listing:
        """List the memories that pass the filters, the newest first unless `sort` is given."""
        ListMemories.refuse_unknown(filters)
        return Listing(**await self._call("list_memories", limit=limit, offset=offset, **filters))

    async def count_memories(self, **filters: Any) -> Counts:
        """Count by project, type, tag, source and state."""
        CountMemories.refuse_unknown(filters)
        return Counts(**await self._call("count_memories", **filters))

    async def edit_memories(self, changes: Mapping[str, Any], **filters: Any) -> int:
        """Make one edit to every memory that passes the filters, and tell how many changed."""
        return await self._in_parts("edit_memories", changes=changes, **filters)

    async def delete_memories(self, **filters: Any) -> int:
        """Delete every memory that passes the filters, and tell how many there were."""
        return await self._in_parts("delete_memories", **filters)

    async def merge_memories(self, keep: str, others: Sequence[str]) -> Memory:
        """Give one memory the links, tags and files of others, whose ids then lead to it."""
        merged = await self._call("merge_memories", memory_id=keep, others=others)
        found = await self._call("get_memory", memory_id=merged["id"])
        return Memory(**found["memory"])

    async def delete_relationship(self, relationship_id: str) -> None:
        """Remove a link that was a mistake."""
        await self._call("delete_relationship", relationship_id=relationship_id)

    async def list_projects(self) -> list[ProjectSummary]:
        return ProjectList(**await self._call("list_projects")).projects

    async def rename_project(self, old: str, new: str) -> int:
        """Move a project's memories to another, and tell how many there were."""
        return await self._in_parts("rename_project", old=old, new=new)

    async def switch_project(self, project: str, *, off: bool) -> None:
        """Switch your hooks off in a project, or on again."""
        await self._call("switch_project", project=project, off=off)

    async def review(self, projects: Sequence[str] = (), limit: int = 100) -> list[ReviewFinding]:
        """Find likely twins, rivals, fixes of open problems and secrets."""
        return Review(**await self._call("review", projects=projects, limit=limit)).findings

    async def dismiss_finding(self, ids: Sequence[str], kind: str | None = None) -> None:
        """Leave the finding about these memories out of your reviews. A secret needs its `kind`."""
        await self._call("dismiss_finding", ids=ids, kind=kind)

    async def list_changes(self, **filters: Any) -> list[Logged]:
        """List what can be undone, by conversation, memory, source, since or until."""
        return Log(**await self._call("list_changes", **filters)).changes

    async def undo(self, **filters: Any) -> list[str]:
        """Take back the last change, or those that pass the filters. Give the conflicts."""
        self._begin_change()
        done = await self._call("undo", **filters)
        rest = filters | {"changes": [change["id"] for change in done["changes"]]}
        conflicts = list(done["conflicts"])
        while not done["is_finished"]:
            done = await self._call("undo", **rest)
            conflicts += done["conflicts"]
        return conflicts

    async def _in_parts(self, operation: str, /, **arguments: Any) -> int:
        self._begin_change()
        changed, after = 0, ""
        while after is not None:
            part = await self._call(operation, **arguments, after=after)
            changed, after = changed + part["changed"], part["next"]
        return changed

    @abstractmethod
    def _begin_change(self) -> None:
        """Keep the parts that follow apart from earlier ones, so that they are undone alone."""

    @abstractmethod
    async def _call(self, operation: str, /, **arguments: Any) -> Any: ...
