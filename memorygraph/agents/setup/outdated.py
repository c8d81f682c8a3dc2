"""Finds the hooks that an earlier release has set up, and that `setup` would bring up to date."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from memorygraph.agents.base import AgentClient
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
