"""What an edit is: the next version of a memory, with the one before it kept."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from memorygraph.models.records import Change, Memory, Version

# Two memories that differ only in these say the same.
_BOOKKEEPING: dict[str, Any] = {
    **dict.fromkeys(
        ("id", "created_at", "updated_at", "updated_by", "valid_from", "version", "source"), True
    ),
    "context": {"timestamp", "git_branch", "git_commit"},
}
_NEVER_GIVEN = ("id", "created_at", "updated_at", "version")


def edit(current: Memory, fields: Mapping[str, object], now: datetime) -> Change:
    """Change some fields and keep the version before. An edit that changes nothing is empty."""
    edited = current.model_copy(update={k: v for k, v in fields.items() if k not in _NEVER_GIVEN})
    if says_the_same(edited, current) and edited.valid_from == current.valid_from:
        if edited.source == current.source:
            return Change()
        # Reading or writing a memory's file makes no new version of it.
        return Change(memories=[current.model_copy(update={"source": edited.source})])
    edited.updated_at, edited.version = now, current.version + 1
    version = Version(memory=current, replaced_at=now, changed=edited.differences(current))
    return Change(memories=[edited], versions=[version])


def says_the_same(one: Memory, other: Memory) -> bool:
    return one.model_dump(exclude=_BOOKKEEPING) == other.model_dump(exclude=_BOOKKEEPING)
