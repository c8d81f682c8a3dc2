"""Says which project a folder belongs to, as far as its own files tell."""

import os
import re
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import TYPE_CHECKING, NamedTuple

from memorygraph.errors import ValidationError
from memorygraph.repository import checkouts, remotes
from memorygraph.text.decoding import decode

if TYPE_CHECKING:
    from memorygraph.models.records import Memory

# This file makes its folder a part: a project of its own within the repository.
PART_FILE = ".memorygraph-project"
# A part's name is its repository's, then this, and then the name in that file.
PART_MARK = "//"
MAX_PART_NAME = 100


class Project(NamedTuple):
    """New memories get the `name`, and older ones may have one of the `aliases`.

    The `folder` is the root of the checkout. `Project()` stands for being in no project.
    """

    name: str = ""
    aliases: tuple[str, ...] = ()
    folder: str = ""

    @classmethod
    def named(cls, *names: str, folder: str) -> "Project":
        name, *aliases = dict.fromkeys(map(_storable, names))
        return cls(name, tuple(aliases), _storable(folder))

    def __bool__(self) -> bool:
        return bool(self.name)

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases] if self.name else []

    @property
    def whole(self) -> "Project":
        """The repository that it is a part of, or else itself."""
        return Project.named(*map(whole_name, self.names), folder=self.folder) if self else self

    @property
    def scope(self) -> list[str]:
        """The names of the projects whose memories hold here: its own, and its repository's."""
        return list(dict.fromkeys([*self.names, *self.whole.names]))

    @property
    def root(self) -> Path:
        return Path(self.folder)

    @property
    def is_checkout(self) -> bool:
        return self.root.is_absolute() and checkouts.is_checkout(self.root)

    def holds(self, memory: "Memory") -> bool:
        if not self:
            return memory.project is None
        return (memory.project or (memory.context and memory.context.project_path)) in self.names

    def name_of(self, path: Path) -> str:
        """A file within the project has the same name in every checkout."""
        if self and path.is_relative_to(self.root):
            path = path.relative_to(self.root)
        return re.sub("[\ud800-\udfff]", "\ufffd", path.as_posix())

    def path_of(self, name: str) -> Path:
        return self.root / name


def identify(path: str) -> Project:
    """Clones share their remote, worktrees their main checkout, and subfolders the root.

    A path that is not a folder here, such as a project's plain name, stands for itself.
    """
    folder = Path(os.path.expanduser(path))  # noqa: PTH111 (Path's raises on an unknown user)
    try:
        if folder.is_dir():
            return _of_folder(folder.resolve())
    except (OSError, ValueError):
        pass
    name = path.rstrip("/\\") or path
    return Project.named(name, folder=name)


def working_in(folder: str) -> Project:
    """The project of a process. Desktop clients start theirs in folders that are no project."""
    project = identify(folder) if folder else Project()
    return project if checkouts.lineage(project.root) else Project()


@lru_cache(maxsize=1000)
def name_of(path: str) -> str:
    """The project of a path in an imported record."""
    return identify(path).name


def meant_by(given: str, names: Collection[str]) -> str | None:
    """Find a project's name among others, by all of it or by its end."""
    found = [name for name in names if name == given]
    found = found or [name for name in names if name.replace("\\", "/").endswith(f"/{given}")]
    if len(found) > 1:
        raise ValidationError(f"{given} may be {' or '.join(found[:5])}. Give the whole name.")
    return found[0] if found else None


def whole_name(name: str) -> str:
    return name.rpartition(PART_MARK)[0] or name


def is_part_of(name: str, names: Collection[str]) -> bool:
    """Whether a project is a part of the repository that has these names."""
    return name not in names and whole_name(name) in names


def is_absolute(name: str) -> bool:
    """Whether a name is an absolute path on any system."""
    return PurePosixPath(name).is_absolute() or PureWindowsPath(name).is_absolute()


def _of_folder(folder: Path) -> Project:
    checkout = checkouts.root_of(folder)
    inside = [f for f in checkouts.lineage(folder) if not checkout or f.is_relative_to(checkout)]
    # A symbolic link could make a name of the first line of any file on this machine.
    files = [each / PART_FILE for each in inside]
    part = next((file for file in files if file.is_file() and not file.is_symlink()), None)
    root = checkout or (part.parent if part else folder)
    names = [str(root)]
    if checkout:
        names = [*remotes.names(root), str(checkouts.main_root(root)), str(root)]
    if part:
        names = [f"{name}{PART_MARK}{_part_name(part)}" for name in names]
    return Project.named(*names, folder=str(root))


def _part_name(file: Path) -> str:
    """The file's first line as one word. An empty file gives the name of its folder."""
    with file.open("rb") as opened:
        line = decode(opened.read(10 * MAX_PART_NAME)).strip().partition("\n")[0]
    words = re.findall(r"[\w.@-]+", line) or [file.parent.name]
    return "-".join(words)[:MAX_PART_NAME]


def _storable(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")
