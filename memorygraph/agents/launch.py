"""The commands by which a client starts the server and the hook."""

import re
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

from memorygraph.agents import DEFAULT_CLIENT

# The name of our program and of our entry, and so a part of each tool's name in the client.
NAME = "memorygraph"
# A project's files name no path of one machine. An installation that is not on the PATH is
# found through a small script here, whatever MEMORYGRAPH_HOME is.
SCRIPT = Path("~/.memorygraph/bin", NAME)
_FIND_SCRIPT = 'PATH="$PATH":~/.memorygraph/bin'
BY_NAME = [NAME]
BY_NAME_OR_SCRIPT = ["sh", "-c", f'{_FIND_SCRIPT} exec {NAME} "$@"', NAME]


class Launch(NamedTuple):
    """How to start MemoryGraph. `is_shared` marks a project's file, which teammates may get."""

    command: list[str]
    is_shared: bool = False
    # The client whose server entry has settings that the hook needs too.
    entry: str = ""

    def hook_arguments(self, client: str) -> list[str]:
        arguments = ["hook"] if client == DEFAULT_CLIENT else ["hook", "--client", client]
        if self.is_shared:
            arguments += ["--scope", "project"]
        if self.entry:
            arguments += ["--entry", self.entry]
        return arguments

    def hook_line(self, client: str) -> str:
        """The hook as a line for this system's shell, which on Windows is PowerShell."""
        arguments = " ".join(self.hook_arguments(client))
        if self.is_shared:
            # Both sh and PowerShell read this, and succeed where MemoryGraph is not installed.
            program = NAME if self.command == BY_NAME else f"{_FIND_SCRIPT} {NAME}"
            return f"{program} {arguments}; exit 0"
        if sys.platform == "win32":
            return f"{_for_powershell(self.command)} {arguments}"
        return f"{shlex.join(self.command)} {arguments}"


def for_user() -> Launch:
    """This very installation, whatever the client's PATH is."""
    script = shutil.which(NAME, path=sysconfig.get_path("scripts"))
    return Launch([script] if script else [sys.executable, "-m", NAME])


def for_project() -> Launch:
    """Whichever installation the machine has."""
    # An activated virtual environment is on the PATH of this shell, and not of the client.
    found = shutil.which(NAME)
    is_on_path = found and not (Path(found).parent.parent / "pyvenv.cfg").exists()
    return Launch(BY_NAME if is_on_path or sys.platform == "win32" else BY_NAME_OR_SCRIPT, True)


def script() -> str:
    return f'#!/bin/sh\nexec {shlex.join(for_user().command)} "$@"\n'


def _for_powershell(command: list[str]) -> str:
    """A plain path is left unquoted, so that cmd and Git Bash can run it too."""
    words = [word.replace("\\", "/") for word in command]
    if all(re.fullmatch(r"[\w.:/-]+", word) for word in words):
        return " ".join(words)
    return "& " + " ".join("'" + re.sub("['\u2018\u2019]", r"\g<0>\g<0>", w) + "'" for w in words)
