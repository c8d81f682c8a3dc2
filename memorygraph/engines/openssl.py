"""Finds OpenSSL 3 for LadybugDB, whose wheels for Windows and macOS need it and do not hold it."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from memorygraph.disk import make_private_dir, replacing
from memorygraph.locations import absolute, short_name

_ON_WINDOWS = ("libcrypto-3-x64.dll", "libssl-3-x64.dll")
# Python from python.org has the same libraries under other names. Its libssl asks for its
# libcrypto by the name that Python gives it.
_PYTHONS_NAMES = {
    "libcrypto-3-x64.dll": "libcrypto-3.dll",
    "libcrypto-3.dll": "libcrypto-3.dll",
    "libssl-3-x64.dll": "libssl-3.dll",
}
# The wheels for macOS look only where Homebrew puts them.
_ON_MACOS = ("libcrypto.3.dylib", "libssl.3.dylib")
_HOMEBREW = ("/opt/homebrew/opt/openssl@3/lib", "/usr/local/opt/openssl@3/lib")
_MACPORTS = "/opt/local/lib"


def advice() -> str:
    if sys.platform == "win32":
        return f"Use Python from python.org, or put {' and '.join(_ON_WINDOWS)} on the PATH."
    if sys.platform == "darwin":
        return "Run `brew install openssl@3`. It also needs macOS 15 or later."
    return "Install your system's OpenSSL 3 package."


def register() -> None:
    """On Windows, let this process find the libraries. Python does not search the PATH for them."""
    if sys.platform == "win32":
        with suppress(OSError):
            if folder := _copy_of_pythons() or _holding(_ON_WINDOWS, os.get_exec_path()):
                os.add_dll_directory(str(folder))


def variables() -> dict[str, str]:
    """On macOS, what lets a new process find the libraries of Python itself, or of MacPorts."""
    if sys.platform == "darwin":
        return fallback_for_macos([*_HOMEBREW, f"{sys.base_prefix}/lib", _MACPORTS])
    return {}


def fallback_for_macos(folders: list[str]) -> dict[str, str]:
    """The loader tries these folders for a library that is not at its recorded path."""
    name = "DYLD_FALLBACK_LIBRARY_PATH"
    found = [folder for folder in folders if _holding(_ON_MACOS, [folder])]
    earlier = os.environ.get(name, "/usr/local/lib:/usr/lib")
    return {name: ":".join([*found, earlier])} if found else {}


def _holding(names: tuple[str, ...], folders: list[str]) -> Path | None:
    for folder in map(Path, folders):
        if folder.is_absolute() and all((folder / name).is_file() for name in names):
            return folder
    return None


def _copy_of_pythons() -> Path | None:
    source = _holding(tuple(_PYTHONS_NAMES.values()), [f"{sys.base_prefix}/DLLs"])
    if not source:
        return None
    home = absolute(os.environ.get("MEMORYGRAPH_HOME", "").strip() or "~/.memorygraph")
    # A library that is in use cannot be replaced, so each build of Python has its own copy.
    folder = home / "run" / short_name("openssl", f"{source} {sys.version}")
    make_private_dir(folder)
    for name, original in _PYTHONS_NAMES.items():
        if not (folder / name).exists():
            with replacing(folder / name, 0o700) as copy:
                copy.buffer.write((source / original).read_bytes())
    return folder
