"""Makes one memory of several."""

import uuid
from datetime import datetime, timedelta
from itertools import pairwise

from memorygraph.errors import ValidationError
from memorygraph.models import limits
from memorygraph.models.access import audience_of
from memorygraph.models.records import Change, Memory, Relationship, Version
from memorygraph.models.results import Written
from memorygraph.models.tending import MergeMemories
from memorygraph.operations import links
from memorygraph.operations.runtime import ownership
from memorygraph.operations.runtime.context import Context
from memorygraph.operations.runtime.registry import write
from memorygraph.rules import recognising
from memorygraph.store.reader import Reader


@write(skips_admission=True)
def merge_memories(context: Context, request: MergeMemories) -> tuple[Change, Written]:
    """Keep one memory, with the links, tags and files of others. Their text joins its history."""
    reader, keep = context.reader, context.reader.memory(request.memory_id)
    others = [reader.memory(key) for key in dict.fromkeys(request.others) if key != keep.id]
    if not others:
        raise ValidationError(f"Validation error: these ids all lead to {keep.id}. Name another.")
    if len({(*audience_of(each).values(), each.is_personal) for each in (keep, *others)}) > 1:
        raise ValidationError(
            "Validation error: these memories are not visible to the same people. Give them one "
            "project, scope and visibility first, or let one supersede the others."
        )
    merged = _joined(keep, others)
    limits.check_memory(merged, keep)
    merged.updated_by = ownership.user_of(context.caller) or keep.updated_by
    # Links to memories that the caller cannot see move too, and go unmentioned.
    everything = reader.seeing(None)
    change = _with_history(everything, keep, others, merged, reader.now)
    change.deleted = [other.id for other in others]
    change.links = _carried(everything, keep.id, set(change.deleted))
    if not context.caller.allow_cycles:
        visible = reader.titles(change.links).keys()
        shown = [link for link in change.links if visible >= set(link.ends)]
        for link in shown:
            links.refuse_cycle(reader, link, shown)
    return change, Written(id=keep.id)


def _joined(keep: Memory, others: list[Memory]) -> Memory:
    everyone = [keep, *others]
    merged = keep.model_copy(deep=True)
    merged.tags = list(dict.fromkeys(tag for memory in everyone for tag in memory.tags))
    merged.importance = max(memory.importance for memory in everyone)
    merged.pinned = any(memory.pinned for memory in everyone)
    if any(map(recognising.stops_commands, others)):
        stopping = [keep, *filter(recognising.stops_commands, others)]
        merged.forbids = list(dict.fromkeys(c for m in stopping for c in recognising.forbidden(m)))
    for other in others:
        merged.merged_ids += [other.id, *other.merged_ids]
        if other.context and other.context.files_involved:
            own = merged.context = merged.context_or_new()
            own.files_involved = list(
                dict.fromkeys([*own.files_involved, *other.context.files_involved])
            )
            own.file_digests = other.context.file_digests | own.file_digests
    return merged


def _with_history(
    reader: Reader, keep: Memory, others: list[Memory], merged: Memory, now: datetime
) -> Change:
    """The others' texts become versions that held for an instant, so `as_of` never shows them."""
    states = [keep]
    for other in others:
        states += [*(version.memory for version in reader.versions([other.id])), other]
    states.append(merged.model_copy(update={"updated_at": now}))
    states = [
        state.model_copy(update={"id": keep.id, "version": number})
        for number, state in enumerate(states, keep.version)
    ]
    versions = [
        Version(
            memory=state,
            replaced_at=now + timedelta(microseconds=number),
            changed=following.differences(state),
        )
        for number, (state, following) in enumerate(pairwise(states))
    ]
    return Change(memories=states[-1:], versions=versions)


def _carried(reader: Reader, kept: str, gone: set[str]) -> list[Relationship]:
    """The others' links as links of the kept memory, but for those that it has already."""
    own = reader.links_during([kept])
    said = {(links.statement(link), link.properties.valid_until) for link in own}
    carried = {}
    # What replaced a duplicate has not replaced a memory that still stands.
    steps = [] if reader.superseded([kept]) else reader.steps_at(gone, ever=True)
    dropped = {step.id for step in steps if step.replaced_id in gone}
    for link in reader.links_during(gone):
        source, target = (kept if end in gone else end for end in link.ends)
        moved = link.model_copy(
            update={"id": str(uuid.uuid4()), "from_memory_id": source, "to_memory_id": target}
        )
        says = links.statement(moved), link.properties.valid_until
        if source != target and says not in said and link.id not in dropped:
            said.add(says)
            carried[link.id] = moved
    for link in carried.values():
        if successor := carried.get(link.properties.invalidated_by or ""):
            link.properties.invalidated_by = successor.id
    return list(carried.values())
