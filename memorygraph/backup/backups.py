"""Keeps one store's safety copy: when snapshots are taken, and how long they stay."""

import itertools
import json
import logging
import threading
from datetime import timedelta
from pathlib import Path

from memorygraph.backup import snapshots
from memorygraph.backup.journal import Journal
from memorygraph.backup.snapshots import Snapshot
from memorygraph.errors import BackendError
from memorygraph.models import fields
from memorygraph.models.records import KEPT, Change
from memorygraph.store import paging
from memorygraph.store.store import Store

MEGABYTE = 2**20
# A snapshot is due when the journal has grown by this much, and by half the last snapshot.
JOURNAL_BYTES = 4 * MEGABYTE
# While writes keep coming, it is put off until the journal has grown this many times more.
BUSY_FACTOR = 4
SNAPSHOT_EVERY = timedelta(days=7)
KEPT_FOR = timedelta(days=30)
# The folder may take this much, or this many times the latest snapshot if that is more.
ROOM_BYTES = 200 * MEGABYTE
ROOM_FACTOR = 6
# Agents wait for at most one page.
PAGE = 200

log = logging.getLogger(__name__)


class Backups:
    """Hold `busy` to keep the folder as it is. Take it before the store's lock."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # What a killed process was writing would take room, and outlive a purge.
        for unfinished in [*folder.glob(".draft.*"), *folder.glob(".journal-*"), folder / "draft"]:
            unfinished.unlink(missing_ok=True)
        self.journal = Journal(folder)
        self.busy = threading.RLock()
        self.is_working = False
        self._latest = next(reversed(self.snapshots()), None)
        self._latest_bytes = self._latest.path.stat().st_size if self._latest else 0

    def snapshots(self) -> list[Snapshot]:
        return snapshots.found_in(self.folder)

    def covers(self, store: Store) -> bool:
        """Tell whether the store could be rebuilt from here, as it is now."""
        if not self._latest:
            return False
        return self.journal.last == store.sequence and self.journal.last_raw <= self._latest.after

    def take(self, store: Store, reason: str) -> Path:
        """Take a snapshot. Other threads can go on using the store."""
        try:
            with self.busy:
                with store.db.lock:
                    after, settings = store.sequence, store.db.settings(KEPT)
                    self.journal.cut(after)
                pages = (page.records for page in paging.whole(store, PAGE))
                drafted = snapshots.draft(self.folder, pages, settings)
                path = snapshots.publish(drafted, after, store.now(), reason)
                self._latest, self._latest_bytes = self.snapshots()[-1], path.stat().st_size
                self.rotate()
        except OSError as error:
            raise BackendError(
                f"Cannot write a snapshot in {self.folder}: {error.strerror}. Make room there."
            ) from None
        return path

    def take_if_due(self, store: Store, *, is_quiet: bool) -> None:
        """Start a snapshot in the background, if it is time for one."""
        grown, latest = self.journal.bytes_since_cut, self._latest
        enough = max(JOURNAL_BYTES, self._latest_bytes / 2) * (1 if is_quiet else BUSY_FACTOR)
        is_old = is_quiet and grown and latest and fields.now() - latest.finished > SNAPSHOT_EVERY

        def work() -> None:
            try:
                self.take(store, "routine")
            except Exception:
                log.exception("A snapshot failed; the journal still has every write")
            finally:
                self.is_working = False

        if (grown > enough or is_old) and not self.is_working:
            self.is_working = True
            threading.Thread(target=work, name="snapshot", daemon=True).start()

    def rotate(self) -> None:
        """Drop the oldest snapshots, and the part of the journal that only they need."""
        kept, room = self.snapshots(), max(ROOM_BYTES, ROOM_FACTOR * self._latest_bytes)
        while len(kept) > 1 and (
            fields.now() - kept[1].finished > KEPT_FOR or (len(kept) > 2 and self.size() > room)
        ):
            kept.pop(0).path.unlink()
            for (_, path), (following, _) in itertools.pairwise(self.journal.segments().items()):
                if following <= kept[0].after + 1:
                    path.unlink()

    def size(self) -> int:
        return sum(file.stat().st_size for file in self.folder.glob("[js]*-*"))

    def scrub(self, store: Store, memory_id: str) -> bool:
        """Take a memory out of every snapshot and commit, and tell whether any knew of it."""
        was_known, as_record = False, f'"id":{json.dumps(memory_id, ensure_ascii=False)}'
        as_end = f'_memory_id":{json.dumps(memory_id, ensure_ascii=False)}'

        def without(change: Change) -> Change:
            nonlocal was_known
            was_known |= memory_id in {*change.deleted, *(m.id for m in change.memories)}
            # An outbox of changes that wait to be pushed holds records too.
            change.settings = {
                name: value
                for name, value in change.settings.items()
                if as_record not in value and as_end not in value
            }
            change.memories = [m for m in change.memories if m.id != memory_id]
            change.versions = [v for v in change.versions if v.memory.id != memory_id]
            change.links = [link for link in change.links if memory_id not in link.ends]
            return change

        with self.busy:
            for old in self.snapshots():
                new = None
                if old.is_sound():
                    first = without(next(changes := old.changes()))
                    drafted = snapshots.draft(self.folder, map(without, changes), first.settings)
                    new = snapshots.publish(drafted, old.after, old.finished, old.reason)
                if new != old.path:
                    old.path.unlink()
            with store.db.lock:
                self.journal.rewrite(lambda commit: without(commit.change))
            self.take(store, "purge")
        return was_known
