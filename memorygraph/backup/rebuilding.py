"""Builds a store's file anew: from its safety copy, or from itself to leave the dead space out."""

import json
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from memorygraph.backup.backups import Backups
from memorygraph.backup.opening import IDENTITY, identity_of
from memorygraph.disk import sync_folder
from memorygraph.errors import ValidationError
from memorygraph.locations import Location
from memorygraph.models import fields
from memorygraph.models.records import Change, Commit
from memorygraph.settings import Settings
from memorygraph.store import paging
from memorygraph.store.store import Store

MEGABYTE = 2**20
LEAST_WRITES = 5000
_BUILT = "last_built"


def repair(settings: Settings, progress: Callable[[int], None]) -> tuple[Path | None, list[str]]:
    """Rebuild a store that nobody has open. Give where the old one went, and what was lost."""
    location, backups, losses = settings.location, Backups(settings.backup_dir), []
    base = next((s for s in reversed(backups.snapshots()) if s.is_sound()), None)
    if not base and 1 not in backups.journal.segments():
        raise ValidationError(
            f"There is no sound safety copy in {backups.folder}, so nothing was changed. Move "
            f"{location.shown} away to start afresh, then import any export that you have."
        )
    with _replacement(location) as new:
        new.db.set(IDENTITY, identity_of(backups) or uuid.uuid4().hex)
        _load(new, base.changes() if base else (), base.after if base else 0, progress)
        for commit in backups.journal.commits(after=new.sequence):
            if commit.sequence != new.sequence + 1:
                losses.append(f"Writes before {commit.at:%FT%TZ} are damaged in the journal.")
            if commit.is_raw:
                losses.append(f"The raw query of {commit.at:%FT%TZ} is in no sound snapshot.")
            new.replay(commit)
            progress(1)
        backups.journal.open()
        # The new file's numbers go on after every number that the folder has seen.
        last = max(new.sequence, backups.journal.last, *(s.after for s in backups.snapshots()))
        _load(new, [Change()], last + 1, progress)
        backups.journal.close()
    aside = Path(f"{location.file}.damaged-{fields.now():%Y%m%dT%H%M%S.%f}")
    return (aside if _swap(location, aside) else None), losses


def is_bloated(store: Store, *, in_use: bool) -> bool:
    """Tell whether the file is about twice what its memories took when it was last built.

    Agents wait while a store `in_use` is compacted, so that is done only once for as many
    writes as it has memories. Those writes are what shows dead space where nothing is measured.
    """
    built, count = json.loads(store.db.setting(_BUILT) or "{}"), store.db.value("memories/count")
    if in_use and store.sequence - built.get("sequence", 0) < max(LEAST_WRITES, count):
        return False
    each = built.get("each", 2_000 if in_use else 10_000)
    return bool(store.db.engine.size() > 2 * each * count + 16 * MEGABYTE)


def compact(location: Location, store: Store) -> None:
    """Copy an open store into a new file, and close it. Hold the store's lock."""
    with _replacement(location) as new:
        for name, value in store.db.settings("").items():
            new.db.set(name, value)
        for page in paging.whole(store, 1000, with_vectors=True):
            _load(new, [page.records.model_copy(update={"links": []})], store.sequence)
            if rows := paging.passage_rows(paging.unpacked(page.vectors)):
                new.db.run("index/create_passages", rows=rows)
        for ids in paging.batches_of_ids(store, 1000):
            _load(new, [Change(links=store.links_leaving(ids))], store.sequence)
        for subject in ("receipts", "events"):
            _copy_nodes(store, new, subject)
        new.keywords.finish()
        new.db.settle()
        # An empty store takes some room too, which is nobody's share.
        each = max(0, new.db.engine.size() - 8 * MEGABYTE) / max(1, new.db.value("memories/count"))
        new.db.set(_BUILT, json.dumps({"each": each, "sequence": store.sequence}))
    store.db.settle()
    store.close()
    _swap(location, None)


def _copy_nodes(old: Store, new: Store, subject: str) -> None:
    after = ""
    while rows := old.db.column(f"{subject}/page", after=after):
        declared = new.db.queries[f"{subject}/load"].parameters["rows"].item
        assert declared
        new.db.run(
            f"{subject}/load", rows=[{k: row.get(k) for k in declared.fields} for row in rows]
        )
        after = rows[-1]["id"]


def _load(
    store: Store,
    changes: Iterable[Change],
    sequence: int,
    progress: Callable[[int], None] = lambda _: None,
) -> None:
    for change in changes:
        request = uuid.uuid4().hex
        store.replay(
            Commit(
                sequence=sequence, at=store.now(), request_id=request, answer="{}", change=change
            )
        )
        progress(change.size)


@contextmanager
def _replacement(location: Location) -> Iterator[Store]:
    draft = _draft(location)
    _remove(draft.file)
    try:
        with closing(Store.open(draft)) as store:
            yield store
            store.db.settle()
    except BaseException:
        _remove(draft.file)
        raise


def _draft(location: Location) -> Location:
    return location._replace(path=Path(f"{location.path}.rebuilding"))


def _swap(location: Location, aside: Path | None) -> bool:
    """Put the draft in the store's place. Tell whether there was an old one."""
    file, existed = location.file, location.file.exists()
    if aside:
        for suffix, part in _parts(file):
            part.rename(f"{aside}{suffix}")
    elif file.is_dir():
        _remove(file)
    # A closed engine leaves no log behind, so a single file is replaced in one step.
    _draft(location).file.replace(file)
    sync_folder(file.parent)
    return existed


def _parts(file: Path) -> list[tuple[str, Path]]:
    suffixes = (".wal", ".wal.checkpoint", ".shadow", ".tmp", "")
    return [(end, Path(f"{file}{end}")) for end in suffixes if Path(f"{file}{end}").exists()]


def _remove(file: Path) -> None:
    for _, part in _parts(file):
        shutil.rmtree(part) if part.is_dir() else part.unlink()
