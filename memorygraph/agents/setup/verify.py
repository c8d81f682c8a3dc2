"""Starts a client's entry as the client would, to show that it works."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import IO, TextIO, cast

import anyio
import mcp
from mcp.client.stdio import stdio_client

from memorygraph import settings
from memorygraph.agents import clients, launch
from memorygraph.agents.base import ServerEntry
from memorygraph.agents.setup import outdated
from memorygraph.agents.setup.changes import FileEdits
from memorygraph.errors import ConfigurationError, MemoryGraphError

# A first start may bring in a store of memorygraphMCP.
SECONDS = 180


class Verifier:
    """Entries that would do the same are started once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._outcomes: dict[str, str] = {}

    def verify(self, entry: ServerEntry) -> str:
        """List the tools and open the store, and say what was found. A failure is raised."""
        # A placeholder is filled in by the client, from the environment that is passed on anyway.
        variables = entry.settings
        key = repr([entry.command, variables])
        if key not in self._outcomes:
            self._outcomes[key] = self._start(entry.command, variables)
        return self._outcomes[key]

    def _start(self, command: list[str], variables: dict[str, str]) -> str:
        _check_program(command)
        server = mcp.StdioServerParameters(
            command=command[0], args=command[1:], env=os.environ | variables, cwd=self._folder
        )
        with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
            try:
                tools, has_failed, text = anyio.run(_converse, server, log)
            except Exception as error:
                log.seek(0)
                last_words = log.read().strip().rpartition("\n")[2] or repr(error)
                raise ConfigurationError(f"{command[0]} does not answer: {last_words}") from None
        if has_failed:
            raise ConfigurationError(text)
        outcome = f"the server starts, lists {tools} tools and opens the store"
        store = settings.load(variables).location.shown
        if store != settings.load().location.shown:
            outcome += f" {store}. This shell uses another store, until it has the same settings"
        return outcome


def findings(project: Path) -> list[dict[str, str]]:
    """Check every entry that a client has, for `doctor`."""
    found, verifier = [], Verifier(project)
    for client in clients.every():
        for scope, folder in (("user", None), ("project", project)):
            places = client.places(folder)
            # In the home folder, a project's files are the user's.
            if not places or (folder and folder == Path.home().resolve()):
                continue
            part, fix = (
                f"{client.name} ({scope})",
                f"memorygraph setup {client.name} --scope {scope}",
            )
            try:
                entry = FileEdits().read(places.servers, client.entry)
                if entry and entry.command:
                    state = _inspect(entry) if folder else verifier.verify(entry)
                    found.append({"part": part, "state": state, "fix": ""})
                if entry and (fault := outdated.settings_fault(client, places, entry)):
                    found.append({"part": part, "state": fault, "fix": fix})
            except MemoryGraphError as error:
                found.append({"part": part, "state": error.message, "fix": fix})
            if scope in dict(outdated.hook_files(client, folder)):
                found.append({"part": part, "state": outdated.CONSEQUENCE, "fix": fix})
    return found


async def _converse(server: mcp.StdioServerParameters, log: IO[str]) -> tuple[int, bool, str]:
    with anyio.fail_after(SECONDS):
        async with mcp.Client(stdio_client(server, cast(TextIO, log)), mode="legacy") as client:
            listing = await client.list_tools()
            result = await client.call_tool("search_memories", {"limit": 1})
    text = " ".join(block.text for block in result.content if block.type == "text")
    return len(listing.tools), result.is_error, text


def _inspect(entry: ServerEntry) -> str:
    """A project's file may come from anyone, so what it names is looked for, and is not run."""
    _check_program(entry.command)
    return "its program is installed"


def _check_program(command: list[str]) -> None:
    programs = command[:1]
    if command[: len(launch.BY_NAME_OR_SCRIPT)] == launch.BY_NAME_OR_SCRIPT:
        programs = [launch.NAME, str(launch.SCRIPT.expanduser())]
    if not any(map(shutil.which, programs)):
        raise ConfigurationError(f"{programs[0]} does not exist, or is not on the PATH.")
