"""Finds in a safety copy what the store held at some time and has lost since."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from memorygraph.backup.backups import Backups
from memorygraph.errors import ValidationError
from memorygraph.models.changes import Write
from memorygraph.models.records import Change, Memory, Relationship, Version


def removed_by(backups: Backups, writes: Sequence[Write]) -> dict[str, Change]:
    """By the id of each write, the records that it deleted, as far as the journal has them."""
    commits = backups.journal.numbered({write.sequence for write in writes})
    return {c.logged.id: c.removed for c in commits if c.logged and c.removed}


def deleted_since(
    backups: Backups, at: datetime | None, present: set[str]
) -> tuple[datetime, Change]:
    """Give the time, and the memories that are not `present`, with their versions and links.

    Without a time, it is that of the last `memorygraph backup`, or else of the last snapshot. If
    nothing from then is missing, it is the moment before the last deletion.
    """
    if at:
        return at, _lost(backups, at, present)
    kept = backups.snapshots()
    snapshot = ([s for s in kept if s.reason == "backup"] or kept)[-1]
    lost = _lost(backups, snapshot.finished, present)
    later = backups.journal.commits(after=snapshot.after)
    deletions = [c.at for c in later if c.change.deleted and c.at > snapshot.finished]
    if lost.memories or not deletions:
        return snapshot.finished, lost
    at = deletions[-1] - timedelta(microseconds=1)
    return at, _lost(backups, at, present)


def _lost(backups: Backups, at: datetime, present: set[str]) -> Change:
    kept = backups.snapshots()
    base = next((s for s in reversed(kept) if s.finished <= at and s.is_sound()), None)
    if not base:
        raise ValidationError(
            f"The backups go back to {kept[0].finished:%FT%T.%fZ}. Give a later time."
        )
    memories: dict[str, Memory] = {}
    versions: dict[str, dict[int, Version]] = {}
    links: dict[str, Relationship] = {}
    merged: dict[str, list[str]] = {}

    def fold(change: Change) -> None:
        memories.update((m.id, m) for m in change.memories if m.id not in present)
        for version in change.versions:
            if version.memory.id not in present:
                versions.setdefault(version.memory.id, {})[version.memory.version] = version
        links.update((k.id, k) for k in change.links if not present.issuperset(k.ends))
        for link in change.deleted_links:
            links.pop(link.id, None)
        for key in change.deleted:
            memories.pop(key, None)
            versions.pop(key, None)

    for change in base.changes():
        fold(change)
    for commit in backups.journal.commits(after=base.after):
        if commit.at <= at:
            fold(commit.change)
        else:
            # What was merged since then is not lost.
            for memory in commit.change.memories:
                merged[memory.id] = memory.merged_ids
    for key in present & merged.keys():
        fold(Change(deleted=merged[key]))
    alive = present | memories.keys()
    return Change(
        memories=list(memories.values()),
        versions=[version for key in memories for version in versions.get(key, {}).values()],
        links=[link for link in links.values() if alive.issuperset(link.ends)],
    )
