"""Snapshots: exports in the usual JSON format, taken while the store is in use.

One begins after a certain commit, and may hold parts of later ones. Replaying the journal from
that commit gives a true state of the store, for any time after the snapshot was finished.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from memorygraph.disk import replacing, sync_folder
from memorygraph.formats import json_format, records
from memorygraph.models.pages import consistent
from memorygraph.models.records import Change
from memorygraph.store import paging
from memorygraph.store.store import Store

# A checkpoint waits for at most one page.
PAGE = 200
_TIME = "%Y%m%dT%H%M%S.%fZ"
_NAME = re.compile(r"snapshot-(\d{12})-([\dT.]+Z)-(\w+)-(\w{12})\.json")


class Snapshot(NamedTuple):
    """Its name says after which commit it began, when it ended, why, and its digest."""

    after: int
    finished: datetime
    reason: str
    digest: str
    path: Path

    def is_sound(self) -> bool:
        return _digest(self.path) == self.digest

    def changes(self) -> Iterator[Change]:
        """Its contents in batches: settings, then memories, then links."""
        with self.path.open(encoding="utf-8") as lines:
            yield Change(settings=json.loads(next(lines).rstrip(",\n") + "}")["settings"])
            yield from (batch.records for batch in records.batches(json_format.read_own(lines), []))


def found_in(folder: Path) -> list[Snapshot]:
    """List the snapshots, oldest first."""
    names = ((_NAME.fullmatch(path.name), path) for path in folder.glob("snapshot-*"))
    return sorted(
        Snapshot(int(m[1]), datetime.strptime(m[2], _TIME).replace(tzinfo=UTC), m[3], m[4], path)
        for m, path in names
        if m
    )


def take(store: Store, folder: Path, after: int, settings: Mapping[str, str], reason: str) -> Path:
    """Write a snapshot that begins after a commit."""
    pages = (page.records for page in consistent(paging.whole(store, PAGE)))
    return publish(draft(folder, pages, settings), after, store.now(), reason)


def draft(folder: Path, pages: Iterable[Change], settings: Mapping[str, str]) -> Path:
    """Write the contents under a name that does not count yet."""
    with replacing(folder / "draft") as out:
        json_format.write(pages, out, "snapshot", settings=settings)
    return folder / "draft"


def publish(drafted: Path, after: int, finished: datetime, reason: str) -> Path:
    name = f"snapshot-{after:012}-{finished:{_TIME}}-{reason}-{_digest(drafted)}.json"
    path = drafted.replace(drafted.with_name(name))
    sync_folder(path.parent)
    return path


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]
