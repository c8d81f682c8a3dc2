"""Lists, counts, edits and deletes the memories that pass some filters."""

from collections.abc import Callable

from memorygraph.errors import AccessError, ValidationError
from memorygraph.models.kinds import SOLVABLE, SOLVING
from memorygraph.models.records import Change, Memory
from memorygraph.models.tending import (
    Changed,
    CountMemories,
    Counts,
    EditMemories,
    InParts,
    Listing,
    ListMemories,
)
from memorygraph.operations import update
from memorygraph.operations.runtime.context import Context
from memorygraph.operations.runtime.registry import read, write
from memorygraph.store.listing import Selected

# One write takes this many memories, so that agents need not wait for a large selection.
PART = 500


@read()
def list_memories(context: Context, request: ListMemories) -> Listing:
    """List the memories that pass some filters, a page at a time."""
    reader = context.reader.living_at(request.as_of)
    selected = Selected(reader, request, request.ids)
    ids, total = selected.page(request.sort, request.reverse, request.offset, request.limit)
    memories = list(reader.memories(ids).values())
    solvable = [memory.id for memory in memories if memory.type in SOLVABLE]
    solved = {step.to_memory_id for step in reader.steps_at(solvable, SOLVING)}
    return Listing(
        memories=memories,
        states=reader.states([memory.id for memory in memories]),
        solved=[key for key in solvable if key in solved],
        total=total,
        offset=request.offset,
    )


@read()
def count_memories(context: Context, request: CountMemories) -> Counts:
    """Count the memories that pass some filters, by project, type, tag, source and state."""
    return Selected(context.reader.living_at(request.as_of), request, request.ids).counts()


@write(in_parts=True)
def edit_memories(context: Context, request: EditMemories) -> tuple[Change, Changed]:
    """Make one edit to every memory that passes some filters."""
    changes = request.changes
    if changes.title or changes.content or changes.summary:
        raise ValidationError(
            "Validation error: a title, content or summary can be given to only one memory at a "
            "time. Name that memory's id."
        )
    return edit_each(context, request, lambda memory: update.revised(context, memory, changes))


@write(in_parts=True)
def delete_memories(context: Context, request: InParts) -> tuple[Change, Changed]:
    """Delete every memory that passes some filters, with its versions and links."""
    ids, following = _part(context, request)
    return Change(deleted=ids), Changed(changed=len(ids), next=following)


def edit_each(
    context: Context, request: InParts, revise: Callable[[Memory], Change]
) -> tuple[Change, Changed]:
    """Edit the next part of a selection."""
    ids, following = _part(context, request)
    change, result = Change(), Changed(next=following)
    for memory in context.reader.memories(ids).values():
        try:
            edited = revise(memory)
        except AccessError:
            result.refused += 1
            continue
        change.memories += edited.memories
        change.versions += edited.versions
    result.changed = len(change.memories)
    return change, result


def _part(context: Context, request: InParts) -> tuple[list[str], str | None]:
    """The next ids of a selection, and the one after which the rest begins."""
    selected = Selected(context.reader, request)
    if selected.is_everything:
        raise ValidationError(
            "Validation error: no filter was given, and this would change every memory. Name "
            "some words, a project, a type, a tag, a source, a state or a time."
        )
    ids = selected.ids_after(request.after, PART)
    return ids, ids[-1] if len(ids) == PART else None
