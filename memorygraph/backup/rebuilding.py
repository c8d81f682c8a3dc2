"""Builds a new file beside a store's, and puts it in that one's place."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from memorygraph.disk import sync_folder
from memorygraph.locations import Location
from memorygraph.models.records import Change, Commit
from memorygraph.store.store import Store


@contextmanager
def replacement(location: Location) -> Iterator[Store]:
    """Open an empty store under a name of its own. It is removed again if the block fails."""
    draft = _draft(location)
    _remove(draft.file)
    try:
        with closing(Store.open(draft)) as store:
            yield store
    except BaseException:
        _remove(draft.file)
        raise


def load(store: Store, change: Change, sequence: int) -> None:
    """Write records that come from no commit, and number the store as after this one."""
    request = uuid.uuid4().hex
    store.replay(
        Commit(sequence=sequence, at=store.now(), request_id=request, answer="{}", change=change)
    )


def swap(location: Location, aside: Path | None = None) -> None:
    """Put the replacement in the store's place, and the old file aside. Both must be closed."""
    file = location.file
    if aside:
        for suffix, part in _parts(file):
            part.rename(f"{aside}{suffix}")
    elif file.is_dir():
        _remove(file)
    # A checkpointed engine leaves no log behind, so a single file is replaced in one step.
    _draft(location).file.replace(file)
    sync_folder(file.parent)


def _draft(location: Location) -> Location:
    return location._replace(path=Path(f"{location.path}.rebuilding"))


def _parts(file: Path) -> list[tuple[str, Path]]:
    suffixes = (".wal", ".wal.checkpoint", ".shadow", ".tmp", "")
    return [(end, Path(f"{file}{end}")) for end in suffixes if Path(f"{file}{end}").exists()]


def _remove(file: Path) -> None:
    for _, part in _parts(file):
        if part.is_dir():
            shutil.rmtree(part)
        else:
            part.unlink()
