"""Finds the hooks that are behind this release, or behind the settings of the server's entry."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from memorygraph.agents.base import AgentClient, Places, ServerEntry
from memorygraph.agents.setup.changes import FileEdits
from memorygraph.errors import ValidationError

CONSEQUENCE = "its hooks lack events that this release needs, such as the one to stop a command."


def hook_files(client: AgentClient, project: Path | None) -> Iterator[tuple[str, Path]]:
    """Give the scope and the file of each such set of hooks."""
    scopes = {"user": client.user_places(), "project": client.places(project) if project else None}
    for scope, places in scopes.items():
        # A file that cannot be read is another fault, which `setup` names.
        with suppress(ValidationError):
            if places and places.hooks and FileEdits().read(places.hooks, client.has_old_hooks):
                yield scope, places.hooks


def settings_fault(client: AgentClient, places: Places, entry: ServerEntry) -> str:
    """Say why the hooks of these places may use another store than their entry, if they may."""
    text = FileEdits().read(places.hooks, str) if places.hooks else ""
    if text == client.remove_hooks(text):
        return ""
    if entry.placeholders:
        return placeholder_advice(entry)
    if entry.concerns_hooks and "--entry" not in text:
        return "its hooks lack the settings of its entry, and may use another store."
    return ""


def placeholder_advice(entry: ServerEntry) -> str:
    return (
        "its hooks cannot fill in the placeholders of its entry, and may use another store. "
        f"Write out {', '.join(entry.placeholders)} there, and run `setup` again."
    )
