"""Plans the writes to links, and keeps cycles out."""

import itertools
import uuid
from collections.abc import Collection, Sequence
from datetime import datetime

from memorygraph.errors import RelationshipError, ValidationError
from memorygraph.models import kinds
from memorygraph.models.records import Change, Relationship, RelationshipProperties
from memorygraph.models.requests import CreateRelationship, EndRelationship, GetRelationship
from memorygraph.models.results import Written
from memorygraph.operations.runtime.context import Context
from memorygraph.operations.runtime.registry import write
from memorygraph.replies import records, wording
from memorygraph.store.reader import Reader

LOOP_SHOWN = 12


@write(text=records.linked)
def create_relationship(context: Context, request: CreateRelationship) -> tuple[Change, Written]:
    """Link two memories. A link that is there already is not made again."""
    reader = context.reader
    now = reader.now
    link = new(request.from_memory_id, request.to_memory_id, request.relationship_type, now, now)
    found = reader.titles([link])
    if absent := next((end for end in link.ends if end not in found), None):
        raise missing_memory(absent)
    given = request.properties.model_dump(exclude_unset=True) if request.properties else {}
    named = {"strength", "confidence", "context", "valid_from", "valid_until"}
    # When the store learned of a link's end is not for a caller to say.
    given = {k: v for k, v in given.items() if k not in ("end_recorded_at", "planned_until")}
    given |= request.model_dump(include=named, exclude_unset=True)
    facts = link.properties = link.properties.model_copy(update=given)
    if facts.valid_until and facts.valid_until <= facts.valid_from:
        raise ValidationError(
            f"Validation error: valid_until ({_time(facts.valid_until)}) must be after "
            f"valid_from ({_time(facts.valid_from)}). Give an earlier valid_from."
        )
    if not request.supersedes and (same := _same_link(reader, link, given.keys())):
        return Change(), Written(id=same.id, changed=False)
    replaced = []
    if request.supersedes:
        old = stored_link(reader, request.supersedes)
        if old.properties.valid_until and old.properties.valid_until <= facts.valid_from:
            old.properties.invalidated_by = old.properties.invalidated_by or link.id
            replaced = [old]
        else:
            replaced = ended(old, now, facts.valid_from, link.id)
    if not context.caller.allow_cycles:
        refuse_cycle(reader, link, replaced)
    written = Written(id=link.id, ended_links=[old.id for old in replaced])
    return Change(links=[link, *replaced]), written


@write()
def end_relationship(context: Context, request: EndRelationship) -> tuple[Change, Written]:
    """End a link. It stays in the history."""
    link = stored_link(context.reader, request.relationship_id)
    changed = ended(link, context.reader.now, request.valid_until, request.invalidated_by)
    written = Written(id=link.id, changed=bool(changed), ended_links=[k.id for k in changed])
    return Change(links=changed), written


@write()
def delete_relationship(context: Context, request: GetRelationship) -> tuple[Change, Written]:
    """Remove a link that was a mistake. It leaves the history too."""
    link = stored_link(context.reader, request.relationship_id)
    return Change(deleted_links=[link]), Written(id=link.id)


def statement(link: Relationship) -> tuple[str, ...]:
    """What a link says. For a symmetric type, that is the same in both directions."""
    return link.type, *(sorted(link.ends) if link.type in kinds.SYMMETRIC else link.ends)


def _same_link(reader: Reader, link: Relationship, given: Collection[str]) -> Relationship | None:
    """Find a link that says the same for the whole of this one's period, with all it was given."""
    facts = link.properties
    compared = [name for name in ("strength", "confidence", "context") if name in given]
    start = facts.valid_from
    for other in reader.links_during([link.from_memory_id], start, start, [link.type]):
        if (
            statement(other) == statement(link)
            and other.properties.valid_until == facts.valid_until
            and all(getattr(other.properties, name) == getattr(facts, name) for name in compared)
        ):
            return other
    return None


def new(source: str, target: str, spelling: str, now: datetime, start: datetime) -> Relationship:
    """Make a link with default weights, turned round if its spelling says so."""
    if kinds.is_reversed(spelling):
        source, target = target, source
    times = dict.fromkeys(("created_at", "last_validated", "recorded_at"), now)
    return Relationship(
        id=str(uuid.uuid4()),
        from_memory_id=source,
        to_memory_id=target,
        type=kinds.relationship_type(spelling),
        properties=RelationshipProperties.model_validate(times | {"valid_from": start}),
    )


def ended(
    link: Relationship, now: datetime, until: datetime | None, by: str | None = None
) -> list[Relationship]:
    """Give the link as ended at a time, by default now, or nothing if that is so already."""
    facts = link.properties
    if facts.valid_until and (facts.valid_until == until if until else facts.valid_until <= now):
        return []
    if facts.end_recorded_at and facts.valid_until:
        raise RelationshipError(
            f"Relationship error: {link.id} was already ended as of {_time(facts.valid_until)}. "
            "History is not rewritten: create a new relationship for another period."
        )
    if until and until < facts.valid_from:
        raise ValidationError(
            f"Validation error: relationship {link.id} cannot end at {_time(until)}, before it "
            f"began at {_time(facts.valid_from)}. Give a later time."
        )
    update = {
        "valid_until": until or max(now, facts.valid_from),
        "planned_until": facts.valid_until,
        "end_recorded_at": now,
        "invalidated_by": by,
    }
    return [link.model_copy(update={"properties": facts.model_copy(update=update)})]


def missing_memory(memory_id: str) -> RelationshipError:
    return RelationshipError(
        f"Relationship error: Memory not found: {memory_id}. "
        "Use an id from store_memory or recall_memories.",
        {"missing": memory_id},
    )


def refuse_cycle(reader: Reader, link: Relationship, planned: Sequence[Relationship]) -> None:
    """Refuse a link that closes a loop of its type, among stored and planned links."""
    source, target = link.ends
    if source == target:
        loop = [source, target]
    elif link.type in kinds.SYMMETRIC or not (path := _path(reader, link, planned)):
        return
    else:
        loop = [source, *path]
    titles = reader.titles([], also=loop)
    steps = [
        f'"{wording.line(titles.get(key, "the new memory"), 60)}" ({wording.key(key)})'
        for key in loop
    ]
    if len(steps) > LOOP_SHOWN:
        steps[LOOP_SHOWN - 2 : -1] = [f"… {len(steps) - LOOP_SHOWN + 1} more …"]
    raise RelationshipError(
        f"Relationship error: this link would create a cycle: {f' -{link.type}-> '.join(steps)}. "
        "Check the direction, end one of those links, or set MEMORY_ALLOW_CYCLES=true."
    )


def _path(reader: Reader, link: Relationship, planned: Sequence[Relationship]) -> list[str] | None:
    """Find a way from the link's target back to its source, along links that hold when it does.

    The search grows from both ends in turn, so it stops as soon as either has nowhere to go:
    adding to the end of a long chain takes one hop.
    """
    start, end = link.properties.valid_from, link.properties.valid_until
    source, target = link.ends
    # Each trail maps a memory to the one from which it was reached.
    trails: tuple[dict[str, str | None], ...] = ({source: None}, {target: None})
    frontiers = [{source}, {target}]
    for side in itertools.cycle((0, 1)):
        stored = reader.links_during(frontiers[side], start, end, [link.type])
        reached = set()
        for step in ({k.id: k for k in stored} | {k.id: k for k in planned}).values():
            here, there = step.ends if side else reversed(step.ends)
            is_over = step.properties.valid_until and step.properties.valid_until <= start
            if (
                step.type is not link.type
                or is_over
                or here not in frontiers[side]
                or there in trails[side]
            ):
                continue
            trails[side][there] = here
            reached.add(there)
            if there in trails[1 - side]:
                return [*reversed(_trail(trails[1], there)), *_trail(trails[0], there)[1:]]
        if not reached:
            break
        frontiers[side] = reached
    return None


def _trail(came_from: dict[str, str | None], last: str) -> list[str]:
    trail = [last]
    while previous := came_from[trail[-1]]:
        trail.append(previous)
    return trail


def stored_link(reader: Reader, link_id: str) -> Relationship:
    if link := reader.links([link_id]).get(link_id):
        return link
    raise RelationshipError(
        f"Relationship error: Relationship not found: {link_id}. "
        "get_memory lists the ids of a memory's relationships.",
        {"missing": link_id},
    )


def _time(instant: datetime) -> str:
    return instant.isoformat(timespec="seconds")
