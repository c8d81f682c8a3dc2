"""The work on a store that no request should have to wait for."""

import logging
import threading
import time
from collections.abc import Callable

from memorygraph.backup import compacting
from memorygraph.operations.runtime.context import Workspace
from memorygraph.store.keywords import MAX_WAITING

# After this many writes, a quiet moment is used to tidy up. Without one, after this many more.
TIDY_AFTER_WRITES = 50
BUSY_TIDY_AFTER_WRITES = 2000
# Tidying is put off if readers stay for longer than this.
PATIENCE_SECONDS = 0.5
RETRY_SECONDS = 60

log = logging.getLogger(__name__)


class Housekeeping:
    """Does one chore at a time, in the background."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._working = threading.Lock()
        self._tidied_at = workspace.store.sequence
        self._retry_at = 0.0
        self._has_wound_down = False

    @property
    def is_working(self) -> bool:
        return self._working.locked()

    def use_quiet_moment(self) -> None:
        keywords = self._workspace.store.keywords
        if keywords.is_behind:
            self._start(keywords.catch_up)
        elif keywords.waiting:
            self._start(keywords.flush)
        elif not self._workspace.vectors.is_busy:
            self._start_what_is_due(is_quiet=True)

    def after_write(self) -> None:
        keywords = self._workspace.store.keywords
        if len(keywords.waiting) >= MAX_WAITING // 2:
            self._start(keywords.flush)
        # A snapshot in the middle of an import would be out of date before it was done.
        elif not keywords.is_behind:
            self._start_what_is_due(is_quiet=False)

    def may_leave(self) -> bool:
        """Tell whether all is done. The first time, start the last chores."""
        if not self._has_wound_down and not self.is_working:
            self._has_wound_down = True
            self._start(self._wind_down)
        return not self.is_working

    def _start_what_is_due(self, *, is_quiet: bool) -> None:
        store, backups = self._workspace.store, self._workspace.backups
        enough = TIDY_AFTER_WRITES if is_quiet else BUSY_TIDY_AFTER_WRITES
        if self._writes() - self._tidied_at >= enough:
            self._start(self._tidy)
        elif backups and backups.is_due(is_quiet=is_quiet):
            self._start(lambda: backups.take(store, "routine"))

    def _writes(self) -> int:
        return self._workspace.store.sequence + self._workspace.store.passages.batches

    def _tidy(self) -> None:
        store = self._workspace.store
        store.prune()
        if not store.db.engine.has_snapshots or store.db.release_memory(PATIENCE_SECONDS):
            self._tidied_at = self._writes()
            self._compact_if_bloated(in_use=True)

    def _wind_down(self) -> None:
        self._workspace.store.keywords.delete_unused_terms()
        self._compact_if_bloated(in_use=False)

    def _compact_if_bloated(self, *, in_use: bool) -> None:
        workspace = self._workspace
        if workspace.backups and compacting.is_bloated(workspace.store, in_use=in_use):
            compacting.compact(workspace.location, workspace.store, workspace.backups)

    def _start(self, chore: Callable[[], object]) -> None:
        def work() -> None:
            try:
                chore()
            except Exception:
                log.exception("Housekeeping failed, and will be tried again")
                self._retry_at = time.monotonic() + RETRY_SECONDS
            finally:
                self._working.release()

        if time.monotonic() >= self._retry_at and self._working.acquire(blocking=False):
            threading.Thread(target=work, name="housekeeping", daemon=True).start()
