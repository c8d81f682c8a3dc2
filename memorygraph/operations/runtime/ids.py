"""Lets the beginning of an id, a commit's hash or the id of a merged memory stand for an id."""

import re
from collections.abc import Callable, Collection
from typing import TypeVar

from memorygraph.errors import ValidationError
from memorygraph.models import requests
from memorygraph.models.tending import DismissFinding
from memorygraph.operations.runtime.context import Context
from memorygraph.store import ids

Asked = TypeVar("Asked", bound=requests.Request)

# Only ids that were generated can be shortened. A program's own "note-1" or "1234" that is gone
# must not come to mean "note-10", or whichever memory happens to begin like that.
_PREFIX = re.compile(r"(?!\d{1,5}$)[0-9a-f-]{4,39}")
_GENERATED = re.compile(r"[0-9a-f-]{32,}")
_HASH = re.compile(r"[0-9a-f]{7,64}")
_MEMORY_FIELDS = ("memory_id", "from_memory_id", "to_memory_id", "others")
_LINK_FIELDS = ("relationship_id", "invalidated_by", "end_relationships", "supersedes")


def in_full(context: Context, request: Asked) -> Asked:
    """Give a request with whole ids. One that leads nowhere is left for the operation to report."""
    reader = context.reader

    def memory(key: str) -> str:
        if reader.titles([], also=[key]):
            return key
        found = ids.memories_starting(reader, key) if _PREFIX.fullmatch(key) else []
        if not found and _HASH.fullmatch(key.lower()):
            found = ids.commits_starting(reader, key.lower(), context.caller.project.scope)
            if found:
                return _only(key, found)
        # Whoever deletes a twin that is gone does not mean the memory that was kept.
        if not found and not isinstance(request, requests.DeleteMemory):
            return _only(key, ids.merged_into(reader, key, bool(_PREFIX.fullmatch(key))))
        return _only(key, [each for each in found if _GENERATED.fullmatch(each)])

    def link(key: str) -> str:
        if _GENERATED.fullmatch(key) or not _PREFIX.fullmatch(key):
            return key
        found = ids.links_starting(reader, key)
        return key if key in found else _only(key, list(filter(_GENERATED.fullmatch, found)))

    finders: dict[str, Callable[[str], str]] = dict.fromkeys(_MEMORY_FIELDS, memory)
    finders |= dict.fromkeys(_LINK_FIELDS, link)
    update: dict[str, object] = {}
    if isinstance(request, requests.StoreMemory):
        finders["supersedes"] = memory
        update["links"] = [k.model_copy(update={"to": memory(k.to)}) for k in request.links]
    if isinstance(request, DismissFinding):
        finders["ids"] = memory
    for name, find in finders.items():
        if given := getattr(request, name, None):
            update[name] = find(given) if isinstance(given, str) else list(map(find, given))
    return request.model_copy(update=update)


def among(key: str, known: Collection[str]) -> str:
    """Complete an id from those that are known."""
    return key if key in known else _only(key, {each for each in known if each.startswith(key)})


def among_generated(key: str, known: Collection[str]) -> str:
    """The same, by the rules for a memory's id."""
    if key in known or not _PREFIX.fullmatch(key):
        return key
    return among(key, list(filter(_GENERATED.fullmatch, known)))


def _only(key: str, found: Collection[str]) -> str:
    if len(found) > 1:
        raise ValidationError(
            f"Validation error: several ids begin with {key[:100]}, such as "
            f"{' and '.join(sorted(found)[:2])}. Give more of it."
        )
    return next(iter(found), key)
