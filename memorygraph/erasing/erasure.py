"""Rewrites a store and its backups so that a text is in neither."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

from memorygraph.backup.backups import Backups
from memorygraph.models import ledgers
from memorygraph.models.changes import Touched
from memorygraph.models.ledgers import PURGED, Ledger
from memorygraph.models.records import KEPT, Change, Commit, Memory
from memorygraph.store import bookkeeping, removals
from memorygraph.store.reader import Reader
from memorygraph.store.store import Store
from memorygraph.turso import outbox


@dataclass
class Erasure:
    """What is to be erased. `records` gives any records as they must be from now on."""

    records: Callable[[Change], Change]
    # The stored memories that it changes.
    altered: Collection[str]
    # Every state of the memories that go altogether.
    purged: list[Memory] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._ids = {memory.id for memory in self.purged}
        sources = [memory.source for memory in self.purged if memory.source]
        # Such a file is one memory, and is often named after it.
        self._files = {s.name for s in sources if s.reader in ("note", "decision", "shared")}
        self._commits = {source.key for source in sources if source.kind == "commit"}

    def apply(self, store: Store, backups: Backups | None) -> None:
        """The store comes first, so that the backups still tell what to erase after a crash."""
        store.commit(lambda reader: (self._stored(reader), "{}"))
        bookkeeping.rewrite(store, _without_text, self._touched)
        if backups:
            backups.rewrite(store, self._change, self._commit)
        else:
            removals.rewrite(store.db, self._change)
            store.keywords.delete_all_unused_terms()

    def _stored(self, reader: Reader) -> Change:
        ids = list(self.altered)
        memories = list(reader.memories(ids).values())
        before = Change(memories=memories, versions=reader.versions(ids))
        before.links = reader.links_during(ids)
        change = self.records(before)
        for name, value in reader.settings(f"{KEPT}own:").items():
            if (clean := self._setting(name, value)) != value:
                change.settings[name] = clean
        return change

    def _commit(self, commit: Commit) -> None:
        commit.change, commit.answer = self._change(commit.change), _without_text(commit.answer)
        if commit.removed:
            commit.removed = self._change(commit.removed)
        if commit.logged:
            commit.logged.touched = self._touched(commit.logged.touched)

    def _change(self, change: Change) -> Change:
        settings = {
            name: self._setting(name, value)
            for name, value in change.settings.items()
            if not outbox.is_about(self._ids, name, value)
        }
        return self.records(change).model_copy(update={"settings": settings})

    def _touched(self, touched: Touched) -> Touched:
        for name, step in touched.settings.items():
            step.before = self._setting(name, step.before)
        return touched

    def _setting(self, name: str, value: str) -> str:
        """Reading a ledger of release 1.1.0 and writing it again drops its files' names."""
        if not value or not ledgers.is_setting(name):
            return value
        ledger = Ledger.model_validate_json(value)
        ledger.paths = [path for path in ledger.paths if path not in self._files]
        ledger.digests |= dict.fromkeys(self._commits.intersection(ledger.digests), PURGED)
        return ledger.as_setting()


def _without_text(answer: str) -> str:
    """A saved answer only serves a retry, which can do without the titles that it quoted."""

    def blanked(found: dict[str, Any]) -> dict[str, Any]:
        blanks: dict[str, Any] = {"title": "", "conflicts": [], "skipped": []}
        return {name: blanks.get(name, value) for name, value in found.items()}

    data = json.loads(answer, object_hook=blanked)
    return answer if data == json.loads(answer) else json.dumps(data)
