"""Finds in a safety copy what the store held at some time and has lost since."""

from datetime import datetime

from memorygraph.backup.backups import Backups
from memorygraph.errors import ValidationError
from memorygraph.models.records import Change, Memory, Relationship, Version


def deleted_since(
    backups: Backups, at: datetime | None, present: set[str]
) -> tuple[datetime, Change]:
    """Give the time, and the memories that are not `present`, with their versions and links.

    Without a time, it is that of the last `memorygraph backup`, or else of the last snapshot.
    """
    kept = backups.snapshots()
    at = at or ([s for s in kept if s.reason == "backup"] or kept)[-1].finished
    base = next((s for s in reversed(kept) if s.finished <= at and s.is_sound()), None)
    if not base:
        raise ValidationError(
            f"The backups go back to {kept[0].finished:%FT%T.%fZ}. Give a later time."
        )
    memories: dict[str, Memory] = {}
    versions: dict[str, dict[int, Version]] = {}
    links: dict[str, Relationship] = {}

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
        if commit.at > at:
            break
        fold(commit.change)
    alive = present | memories.keys()
    return at, Change(
        memories=list(memories.values()),
        versions=[version for key in memories for version in versions.get(key, {}).values()],
        links=[link for link in links.values() if alive.issuperset(link.ends)],
    )
