"""Sorts out the records of a batch that the store cannot take."""

from collections.abc import Callable
from functools import partial

from memorygraph.errors import ValidationError
from memorygraph.models import limits
from memorygraph.models.records import Change
from memorygraph.operations.context import Caller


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
