"""Decides which project a folder belongs to. Reads Git's files, so Git need not be installed."""

import os
import re
from functools import lru_cache
from pathlib import Path

_REMOTE = re.compile(r'^\s*\[remote "([^"]+)"\][^\[]*?^\s*url\s*=\s*(.+?)\s*$', re.MULTILINE)
_URL = re.compile(r"(?:[a-z+]+://(?:[^/]*@)?([^/:]+)(?::\d+)?/|(?:[^/@]+@)?([^/:]{2,}):(?!//))(.+)")


def identify(path: str) -> list[str]:
    """List the names of a folder's project, the most widely shared first and its root last.

    Clones share their remote, worktrees share their main checkout, and subfolders share the
    root. A path that is not a folder here, such as a plain project name, stands for itself.
    """
    folder = Path(os.path.expanduser(path))  # noqa: PTH111 (Path's raises on an unknown user)
    try:
        if not folder.is_dir():
            return [path.rstrip("/\\") or path]
        folder = folder.resolve()
        root = next((f for f in (folder, *folder.parents) if (f / ".git").exists()), None)
        names = [*_shared_names(root / ".git"), str(root)] if root else [str(folder)]
    except (OSError, ValueError):
        return [path]
    return list(dict.fromkeys(os.fsencode(name).decode(errors="replace") for name in names))


@lru_cache(maxsize=1000)
def name_of(path: str) -> str:
    """The project of a path in an imported record."""
    return identify(path)[0]


def _shared_names(git: Path) -> list[str]:
    if git.is_file():
        git = git.parent / _read(git).removeprefix("gitdir:").strip()
    common = (git / _read(git / "commondir").strip()).resolve()
    remotes = dict(_REMOTE.findall(_read(common / "config")))
    remote = remotes.get("origin") or next(iter(remotes.values()), None)
    checkout = str(common.parent if common.name == ".git" else common)
    return [_remote_name(remote), checkout] if remote else [checkout]


def _remote_name(url: str) -> str:
    """Reduce SSH and HTTPS spellings to host/owner/name, without any credential."""
    if found := _URL.fullmatch(url):
        url = f"{found[1] or found[2]}/{found[3].lstrip('/')}".lower()
    return url.removeprefix("file://").rstrip("/").removesuffix(".git").rstrip("/")


def _read(file: Path) -> str:
    return os.fsdecode(file.read_bytes()) if file.is_file() else ""
