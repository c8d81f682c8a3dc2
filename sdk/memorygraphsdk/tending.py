"""The client's methods for tending a memory. Filters are the arguments of the REST API."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from memorygraphsdk.models import Memory, SearchResult
from memorygraphsdk.transport import memory_path

Json = dict[str, Any]


class Tending:
    """A part of `MemoryGraphClient`."""

    _request: Callable[..., Any]

    def list_memories(self, /, limit: int = 30, offset: int = 0, **filters: Any) -> SearchResult:
        """List by words, projects, memory_types, tags, all_tags, source, state, since or until."""
        found = self._request("GET", "/selection", limit=limit, offset=offset, **filters)
        return SearchResult(**found, limit=limit)

    def count_memories(self, /, **filters: Any) -> Json:
        """Count by project, type, tag, source and state."""
        return dict(self._request("GET", "/selection/counts", **filters))

    def edit_memories(self, /, changes: Mapping[str, Any], **filters: Any) -> int:
        """Make one edit to every memory that passes the filters, and tell how many changed."""
        return self._in_parts("/selection/edit", changes=changes, **filters)

    def delete_memories(self, /, **filters: Any) -> int:
        """Delete every memory that passes the filters, and tell how many there were."""
        return self._in_parts("/selection/delete", **filters)

    def merge_memories(self, keep: str, others: Sequence[str]) -> Memory:
        """Give one memory the links, tags and files of others, whose ids then lead to it."""
        return Memory(**self._request("POST", f"{memory_path(keep)}/merge", others=others))

    def delete_relationship(self, relationship_id: str) -> None:
        """Remove a link that was a mistake."""
        self._request("DELETE", f"/relationships/{quote(relationship_id, safe='')}")

    def list_projects(self) -> list[Json]:
        return list(self._request("GET", "/projects")["projects"])

    def rename_project(self, old: str, new: str) -> int:
        """Move a project's memories to another, and tell how many there were."""
        return self._in_parts("/projects/rename", old=old, new=new)

    def switch_project(self, project: str, *, off: bool) -> None:
        """Switch your hooks off in a project, or on again."""
        self._request("POST", "/projects/switch", project=project, off=off)

    def review(self, projects: Sequence[str] | None = None, limit: int = 100) -> list[Json]:
        """Find likely twins, rivals, fixes of open problems and stale notes."""
        return list(self._request("POST", "/review", projects=projects, limit=limit)["findings"])

    def dismiss_finding(self, ids: Sequence[str], kind: str | None = None) -> None:
        """Leave the finding about these memories out of your reviews. A secret needs its `kind`."""
        self._request("POST", "/review/dismiss", ids=ids, kind=kind)

    def list_changes(self, /, **filters: Any) -> list[Json]:
        """List what can be undone, by conversation, memory, source, since or until."""
        return list(self._request("GET", "/log", **filters)["changes"])

    def undo(self, /, **filters: Any) -> list[str]:
        """Take back the last change, or those that pass the filters. Give the conflicts."""
        done = self._request("POST", "/undo", **filters)
        rest = filters | {"changes": [change["id"] for change in done["changes"]]}
        conflicts = list(done["conflicts"])
        while not done["is_finished"]:
            done = self._request("POST", "/undo", **rest)
            conflicts += done["conflicts"]
        return conflicts

    def _in_parts(self, path: str, /, **arguments: Any) -> int:
        part = self._request("POST", path, **arguments)
        changed = int(part["changed"])
        while part["next"]:
            part = self._request("POST", path, **arguments, after=part["next"])
            changed += part["changed"]
        return changed
