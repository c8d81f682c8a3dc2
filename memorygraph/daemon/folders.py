"""Finds the project of a folder without Git: the nearest one, from itself up, that has memories."""

from collections.abc import Callable
from pathlib import Path
from weakref import WeakKeyDictionary

from memorygraph import errors, projects

# These can give a folder its first memory.
FOUNDING = ("store_memory", "update_memory", "import_records", "apply_change", "restore")


class Folders:
    """Remembers which folders have memories, so that the store is seldom asked."""

    def __init__(self) -> None:
        self._has_memories: dict[Path, bool] = {}

    def project(self, names: list[str], has_memories: Callable[[str], bool]) -> list[str]:
        """Give the names of the project that a caller's own project belongs to."""
        if not projects.is_plain_folder(names):
            return names
        known = self._has_memories
        for folder in projects.lineage(Path(names[0])):
            if folder not in known:
                try:
                    known[folder] = has_memories(str(folder))
                except (errors.AccessError, errors.ValidationError):
                    known[folder] = False
            if known[folder]:
                return [str(folder)]
        return names

    def notice(self, operation: str) -> None:
        if operation in FOUNDING:
            self._has_memories = {
                folder: True for folder, has in list(self._has_memories.items()) if has
            }


_of_backends: WeakKeyDictionary[object, Folders] = WeakKeyDictionary()


def of(backend: object) -> Folders:
    return _of_backends.setdefault(backend, Folders())
