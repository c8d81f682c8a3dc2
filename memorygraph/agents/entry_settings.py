"""Gives a hook the settings of its client's server entry, so that both use the same store.

A client passes the entry's variables to the server alone. A hook reads only the entry that `setup`
has named for it, in its own scope: a project that was merely cloned cannot redirect a user's hooks.
"""

import os
from pathlib import Path

from memorygraph import settings
from memorygraph.agents import clients
from memorygraph.agents.setup.changes import FileEdits


def load(client_name: str, scope: str | None, folder: Path) -> settings.Settings:
    client = clients.named(client_name)
    file = client.user_places().servers
    # A client may have been started in a folder below the project's top.
    for candidate in [folder, *folder.parents] if scope == "project" else []:
        if (places := client.places(candidate)) and places.servers.exists():
            file, folder = places.servers, candidate
            break
    entry = FileEdits().read(file, client.entry)
    # A relative path is meant from where the client starts the server.
    os.chdir(folder)
    return settings.load(entry.settings if entry else {})
