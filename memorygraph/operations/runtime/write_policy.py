"""The one check between what a credential sends and the store.

Whatever the operation, a change leaves here within the limits of `store_memory`, in its sender's
name, and with every earlier text kept as a version.
"""

from collections.abc import Callable, Sequence
from functools import partial

from memorygraph.errors import AccessError, ValidationError
from memorygraph.models import limits
from memorygraph.models.access import audience_of
from memorygraph.models.records import Change, Memory, Relationship, Version
from memorygraph.operations.runtime import ownership
from memorygraph.operations.runtime.context import Caller
from memorygraph.operations.update import edit
from memorygraph.store.reader import Reader

MAX_RECORDS = 10_000


def admitted(reader: Reader, caller: Caller, asked: Change) -> Change:
    """Give the change that may be written. Its only settings are those of the caller's tenant."""
    if (size := asked.size + len(asked.versions)) > MAX_RECORDS:
        raise ValidationError(
            f"Validation error: the change has {size:,} records; the limit is {MAX_RECORDS:,}. "
            "Send it in parts."
        )
    ends = [end for link in asked.links for end in link.ends]
    stored = reader.memories([*asked.possibly_stored, *ends])
    if caller.tenant:
        new = set(asked.possibly_stored) - stored.keys()
        new &= {memory.id for memory in asked.memories}
        if reader.seeing(None).titles([], also=new):
            raise AccessError("One of these ids is of a memory that you can no longer see.")
    change, versions = asked.emptied(), asked.versions_by_memory()
    for memory in asked.memories:
        history = versions.get(memory.id, [])
        if before := stored.get(memory.id):
            part = _edited(reader, caller, before, memory, history)
        else:
            part = _new(caller, memory, history)
        change.memories += part.memories
        change.versions += part.versions
    for memory in change.memories:
        ownership.check_covered(memory, caller)
    change.deleted = [key for key in asked.deleted if key in stored]
    change.deleted_links = [*reader.links([link.id for link in asked.deleted_links]).values()]
    known = stored | {memory.id: memory for memory in change.memories}
    change.links = _links(reader, asked.links, known)
    if caller.tenant:
        _hide_successors(change.links, known, caller.tenant.tenant)
    own = ownership.tenants_settings(caller)
    change.settings = {name: text for name, text in asked.settings.items() if name.startswith(own)}
    return change


def _new(caller: Caller, memory: Memory, history: Sequence[Version]) -> Change:
    """A memory that is new here keeps the history that it comes with."""
    limits.check_history(memory, history)
    versions = [ownership.owned_version(version, None, caller) for version in history]
    return Change(memories=[ownership.owned(memory, None, caller)], versions=versions)


def _edited(
    reader: Reader, caller: Caller, before: Memory, memory: Memory, history: Sequence[Version]
) -> Change:
    limits.check_memory(memory, before)
    memory = ownership.owned(memory, before, caller)
    later = [version for version in history if version.memory.version >= before.version]
    if not later or later[0].memory != before or not ownership.is_author(before, caller):
        return edit(before, dict(memory) | {"updated_by": ownership.user_of(caller)}, reader.now)
    # An author's own history may go on from the stored version, as in a migration's later rounds.
    if memory.version > before.version + 1:
        limits.check_history(memory, later[1:])
    limits.check_order(memory, later)
    versions = [later[0], *(ownership.owned_version(v, before, caller) for v in later[1:])]
    return Change(memories=[memory], versions=versions)


def _links(
    reader: Reader, asked: list[Relationship], known: dict[str, Memory]
) -> list[Relationship]:
    """New links between memories that the caller can see, and the ends of stored ones."""
    asked = [link for link in asked if known.keys() >= {*link.ends}]
    stored, links = reader.seeing(None).links([link.id for link in asked]), []
    for link in asked:
        if not (before := stored.get(link.id)):
            limits.check_link(link)
            links.append(link)
        elif (before.type, before.ends) != (link.type, link.ends):
            raise ValidationError(f"Validation error: another link has the id {link.id[:100]!r}.")
        else:
            links.append(_with_end_of(link, before))
    return links


def _with_end_of(given: Relationship, stored: Relationship) -> Relationship:
    """Ending is the only change that a link can have, and an end is never moved."""
    facts, new = stored.properties.model_copy(), given.properties
    if new.end_recorded_at and new.valid_until and not facts.end_recorded_at:
        facts.planned_until, facts.valid_until = facts.valid_until, new.valid_until
        facts.end_recorded_at = new.end_recorded_at
    if new.invalidated_by and not facts.invalidated_by:
        limits.check_link(given)
        facts.invalidated_by = new.invalidated_by
    return stored.model_copy(update={"properties": facts})


def _hide_successors(links: list[Relationship], known: dict[str, Memory], tenant: str) -> None:
    """A link must not name a successor that some of its readers may not know of."""
    readers = {k.id: {audience_of(known[end])["audience"] for end in k.ends} for k in links}
    for link in links:
        later = readers.get(link.properties.invalidated_by or "", set())
        if not later <= readers[link.id] | {f"{tenant}/public/"}:
            link.properties.invalidated_by = None


def acceptable(batch: Change, caller: Caller) -> tuple[Change, list[str]]:
    """Give the records that may be written, and the reason for each that was left out.

    The operator's records are not held to the limits of size, since they may come from a store
    that had none.
    """
    kept = Change(deleted=batch.deleted, deleted_links=batch.deleted_links)
    versions, seen = batch.versions_by_memory(), set(batch.deleted)
    reasons: list[str] = []

    def passes(kind: str, key: str, check: Callable[[], None]) -> bool:
        try:
            if key and key in seen:
                raise ValidationError("an earlier record has the same id.")
            check()
        except ValidationError as error:
            reasons.append(f"Skipped {kind} {key[:100]!r}: {error.message}")
            return False
        seen.add(key)
        return True

    check_memory = limits.check_history if caller.identity else limits.check_shape
    for memory in batch.memories:
        history = versions.get(memory.id, [])
        if passes("memory", memory.id, partial(check_memory, memory, history)):
            kept.memories.append(memory)
            kept.versions += history
    seen.clear()
    for link in batch.links:
        check = partial(limits.check_link, link) if caller.identity else lambda: None
        if passes("link", link.id, check):
            kept.links.append(link)
    return kept, reasons
