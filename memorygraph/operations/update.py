"""What an edit is: the next version of a memory, with the one before it kept."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from memorygraph.errors import ValidationError
from memorygraph.models import limits
from memorygraph.models.records import Change, Memory, MemoryContext, Version, title_from
from memorygraph.models.requests import Edit
from memorygraph.operations.runtime import ownership
from memorygraph.operations.runtime.context import Caller, Checkout, Context
from memorygraph.text import analysis

# Two memories that differ only in these say the same.
_BOOKKEEPING: dict[str, Any] = {
    **dict.fromkeys(
        ("id", "created_at", "updated_at", "updated_by", "valid_from", "version", "source"), True
    ),
    "context": {"timestamp", "git_branch", "git_commit"},
}
_NEVER_GIVEN = ("id", "created_at", "updated_at", "version")


_PLAIN = set(
    "title content summary tags importance confidence type scope pinned forbids valid_until".split()
)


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


def revised(context: Context, current: Memory, asked: Edit, *, confirms: bool = False) -> Change:
    """Apply an edit. One that `confirms` the memory makes a version even if nothing differs."""
    caller, now = context.caller, context.reader.now
    fields = asked.model_dump(include=_PLAIN, exclude_none=True)
    fields |= outdated(current, fields)
    if "summary" in fields:
        fields["summary"] = fields["summary"] or None
    if asked.add_tags or asked.remove_tags:
        tags = dict.fromkeys([*fields.get("tags", current.tags), *asked.add_tags])
        fields["tags"] = [tag for tag in tags if tag not in asked.remove_tags]
    if asked.reopen:
        fields.setdefault("valid_until", None)
    fields["project"] = _project(caller, current, asked)
    fields["context"] = _context(context, current, asked, confirms)
    if current.source and (confirms or asked.forbids):
        fields["source"] = current.source.model_copy(update={"is_confirmed": True})
    wanted = current.model_copy(update=fields)
    if asked.valid_until:
        check_period(wanted)
    limits.check_memory(wanted, current)
    ownership.check_sharing(wanted, current, caller)
    allowed = ownership.owned(wanted, current, caller)
    change = edit(current, dict(allowed), now)
    if confirms and not change.versions:
        confirmed = allowed.model_copy(update={"updated_at": now, "version": current.version + 1})
        return Change(memories=[confirmed], versions=[Version(memory=current, replaced_at=now)])
    return change


def outdated(current: Memory, fields: Mapping[str, Any]) -> dict[str, Any]:
    """A summary, and a title that was taken from the content, must not outlive that content."""
    content = fields.get("content", current.content)
    renewed: dict[str, Any] = {}
    if content != current.content and current.summary and "summary" not in fields:
        renewed["summary"] = None
    is_derived = current.has_derived_title and "title" not in fields
    if is_derived and title_from(content) != current.title:
        renewed["title"] = title_from(content)
    return renewed


def left_in_title(current: Memory, asked: Edit) -> list[str]:
    """The figures and words of a title that an edit has just taken out of the content."""
    if not asked.content or asked.title or current.has_derived_title:
        return []
    gone = analysis.terms(current.content).keys() - analysis.terms(asked.content).keys()
    words = analysis.tokens(current.title)
    return list(dict.fromkeys(w for w in words if gone.intersection(analysis.token_terms(w))))


def check_period(memory: Memory) -> None:
    if memory.valid_until and memory.valid_until < memory.valid_from:
        raise ValidationError(
            f"Validation error: valid_until ({memory.valid_until:%FT%T+00:00}) is before the "
            f"memory's valid_from ({memory.valid_from:%FT%T+00:00}). Give a later time."
        )


def _project(caller: Caller, current: Memory, asked: Edit) -> str | None:
    if asked.no_project and caller.named_project:
        raise ValidationError("Validation error: give a project or no_project, and not both.")
    if asked.no_project and caller.tenant and current.project:
        raise ValidationError(
            "Validation error: on a server with tenants, a memory's project decides who sees it, "
            "and so cannot be taken away. Name another project, or make the memory public."
        )
    if asked.no_project:
        return None
    path = asked.context.project_path if asked.context else None
    has_moved = path and not (current.context and current.context.project_path == path)
    if not asked.project and not has_moved:
        return current.project
    return caller.named_project.name or asked.project or path


def _visibility_in_project(context: Context, current: Memory) -> str:
    """A memory that leaves the user scope stays private if it was so before it had that scope."""
    earlier = [version.memory for version in context.reader.versions([current.id])]
    in_project = [memory for memory in earlier if memory.scope == "project"]
    return "private" if in_project and in_project[-1].is_personal else "project"


def _context(
    context: Context, current: Memory, asked: Edit, confirms: bool
) -> MemoryContext | None:
    caller = context.caller
    old = current.context_or_new()
    update: dict[str, Any] = {}
    if caller.tenant and (current.scope, asked.scope) == ("user", "project"):
        update["visibility"] = _visibility_in_project(context, current)
    if asked.project:
        update["project_path"] = caller.named_project.folder or asked.project
    if given := asked.context:
        update |= {name: getattr(given, name) for name in given.model_fields_set}
        update["additional_metadata"] = old.additional_metadata | given.additional_metadata
    has_new_files = update.get("files_involved", old.files_involved) != old.files_involved
    if has_new_files:
        update["file_digests"] = {}
    # Whoever rewrites or confirms a memory has looked at its files as they are now.
    has_looked = (asked.content or confirms or has_new_files) and caller.checkout.file_digests
    if has_looked or (confirms and caller.checkout.git_branch):
        update |= dict(caller.checkout)
    if asked.no_project and current.project:
        update |= {"project_path": None, **dict(Checkout())}
    return old.model_copy(update=update) if update else current.context
