"""Compares three things: a file now, that file as it was last read, and the memory now."""

import uuid
from dataclasses import dataclass, field
from datetime import datetime

from memorygraph.importers.sync import digests
from memorygraph.models import fields
from memorygraph.models.records import Memory, MemoryContext, Source
from memorygraph.models.sources import NEW
from memorygraph.repository.projects import Project


@dataclass
class Merged:
    memory: Memory
    # The fields that both sides changed, in different ways. The file's values were taken.
    conflicts: list[str] = field(default_factory=list)


def merged(
    given: Memory, source: Source, last_read: dict[str, str], stored: Memory, project: Project
) -> Merged:
    """Take each field that the file has changed, and keep every other as it is stored."""
    is_same_text = all(source.field_digests.get(n) == last_read.get(n) for n in digests.TEXTS)
    if is_same_text and stored.source and stored.source.is_confirmed:
        source = source.model_copy(update={"is_confirmed": True})
    memory = stored.model_copy(deep=True, update={"source": source})
    if is_retired_with_its_source(stored):
        memory.valid_until = given.valid_until
    here = digests.of_fields(memory, project)
    result = Merged(memory)
    for name in (*digests.MEMORY_FIELDS, "scope", *digests.CONTEXT_FIELDS):
        in_file = source.field_digests.get(name)
        if in_file in (last_read.get(name), here.get(name)):
            continue
        if name == "valid_from":
            memory.valid_from = given.valid_from if in_file else memory.valid_from
            continue
        _take(name, given, memory)
        if here.get(name) == last_read.get(name):
            continue
        if name == "tags":
            memory.tags = list(dict.fromkeys([*given.tags, *stored.tags]))[: fields.MAX_TAGS]
        else:
            result.conflicts.append(name)
    return result


def copy_of_edit(stored: Memory, now: datetime) -> Memory:
    """Keep, as a memory of its own, a text that the file's has displaced."""
    title = f"{stored.title[: fields.MAX_TITLE - 30]} (conflicting edit)"
    times = dict.fromkeys(("created_at", "updated_at", "valid_from"), now)
    own = {"id": str(uuid.uuid4()), "title": title, "version": NEW, "source": None}
    return stored.model_copy(update=own | times | {"merged_ids": [], "pinned": False})


def without_source(stored: Memory, source: Source, project: Project, now: datetime) -> Merged:
    """Retire a memory that its file no longer has, unless someone has rewritten it since."""
    edited = edited_texts(stored, source, project)
    memory = stored.model_copy(update={"source": source.model_copy(update={"gone_at": now})})
    if stored.is_retired(now):
        return Merged(memory)
    if not edited:
        memory.valid_until = now
    return Merged(memory, edited)


def edited_texts(stored: Memory, source: Source, project: Project) -> list[str]:
    """The texts that have been rewritten since the file was last read or written."""
    here = digests.of_fields(stored, project)
    return [name for name in digests.TEXTS if here.get(name) != source.field_digests.get(name)]


def is_retired_with_its_source(memory: Memory) -> bool:
    gone_at = memory.source.gone_at if memory.source else None
    return gone_at is not None and memory.valid_until == gone_at


def _take(name: str, given: Memory, memory: Memory) -> None:
    if name not in digests.CONTEXT_FIELDS:
        setattr(memory, name, getattr(given, name))
        return
    context = given.context or MemoryContext()
    memory.context = memory.context_or_new()
    setattr(memory.context, name, getattr(context, name))
    if name == "files_involved":
        memory.context.file_digests = context.file_digests
