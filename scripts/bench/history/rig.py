"""A scratch clone with a store of its own, and an agent's hook that works in it."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from memorygraph import settings
from memorygraph.client import connection
from memorygraph.client.client import Client
from memorygraph.importers import files
from memorygraph.importers.commits.importing import CommitOptions


class Rig:
    def __init__(self, root: Path, home: Path, variables: dict[str, str]) -> None:
        self.root = root
        self._variables = {**os.environ, "MEMORYGRAPH_HOME": str(home), **variables}
        self.client = self.client_in(root)

    def client_in(self, folder: Path) -> Client:
        client = Client(settings.load(self._variables))
        client.work_in(str(folder))
        return client

    def git(self, *arguments: str) -> str:
        done = subprocess.run(["git", "-C", self.root, *arguments], capture_output=True, check=True)
        return done.stdout.decode(errors="replace")

    def go_to(self, commit: str) -> None:
        """Make a commit the tip of the only branch, and import its history as a person would."""
        self.git("checkout", "--force", "-B", "main", commit)
        files.import_history(self.client, self.root, CommitOptions())

    def await_git(self) -> None:
        """Wait until the daemon has run no command for a moment."""
        quiet_since = time.monotonic()
        while time.monotonic() - quiet_since < 0.08:
            quiet_since = time.monotonic() if self.daemon.children() else quiet_since
            time.sleep(0.02)

    @cached_property
    def daemon(self) -> psutil.Process:
        return psutil.Process(self.client.call("health")["daemon_pid"])

    def hook(self, conversation: str, name: str, **fields: Any) -> tuple[str, float]:
        """What Claude Code's hook tells for an event, and how many seconds its process takes."""
        event = {"hook_event_name": name, "session_id": conversation, "cwd": str(self.root)}
        command = [Path(sys.executable).with_name("memorygraph"), "hook"]
        sent = json.dumps(event | fields).encode()
        began = time.perf_counter()
        done = subprocess.run(command, input=sent, capture_output=True, env=self._variables)
        seconds = time.perf_counter() - began
        told = json.loads(done.stdout)["hookSpecificOutput"] if done.stdout else {}
        return told.get("additionalContext", ""), seconds


@contextmanager
def for_clone(original: Path, **variables: str) -> Iterator[Rig]:
    """The clone has no other branch and no tag, so nothing later than its commit can be seen."""
    with TemporaryDirectory() as scratch:
        root = Path(scratch, original.name)
        options = ["--quiet", "--shared", "--no-tags", "--single-branch"]
        subprocess.run(["git", "clone", *options, original, root], check=True)
        rig = Rig(root, Path(scratch, "home"), variables)
        rig.git("remote", "remove", "origin")
        try:
            yield rig
        finally:
            rig.client.close()
            connection.stop(rig.client.settings.run_dir)
