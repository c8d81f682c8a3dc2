"""What an agent's client can do, with the ways that most clients share as the defaults."""

import os
import re
import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import ClassVar, NamedTuple

from memorygraph import settings
from memorygraph.agents import hook_entries
from memorygraph.agents.events import Event, Json, added_context, denial
from memorygraph.agents.jsonc import JsonDocument
from memorygraph.agents.launch import NAME, Launch

HOOK_SECONDS = 10
_OUR_FLAGS = ("--backend", "--profile", "--log")
# What a client fills in before it starts the server, such as ${HOME}, $HOME or {env:HOME}.
_PLACEHOLDER = re.compile(r"\$\{|^\$\w|\{(env|file):")
_OUR_HOOK = re.compile(r"memorygraph(\.exe)?['\"]? hook( --\w+ [\w-]+)*(; exit 0)?$", re.IGNORECASE)


class Places(NamedTuple):
    """The files of one client in one scope. None is a file that it does not have."""

    servers: Path
    instructions: Path | None = None
    hooks: Path | None = None
    permissions: Path | None = None


class Tools(NamedTuple):
    """The names of our tools: those that an agent may just call, and those that need consent."""

    allowed: list[str]
    asked_first: list[str]


class ServerEntry(NamedTuple):
    """What a client starts. A remote server has no command."""

    command: list[str]
    variables: dict[str, str]

    @property
    def flags(self) -> list[str]:
        """What comes before the first flag of ours belongs to the way of starting it."""
        for position, word in enumerate(self.command):
            if word.startswith(_OUR_FLAGS):
                return self.command[position:]
        return []

    @property
    def placeholders(self) -> list[str]:
        """Those of our variables that only the client can work out.

        One that holds its own name only passes on what the hooks have too.
        """
        ours = filter(settings.VARIABLE.match, self.variables)
        return [
            name
            for name in ours
            if _PLACEHOLDER.search(self.variables[name]) and name not in self.variables[name]
        ]

    @property
    def settings(self) -> dict[str, str]:
        """Our variables that are written out. The flag `--backend` outranks its variable."""
        chosen = {
            name: value
            for name, value in self.variables.items()
            if settings.VARIABLE.match(name) and not _PLACEHOLDER.search(value)
        }
        words = [word for flag in self.flags for word in flag.split("=", 1)]
        if backend := dict(pairwise(words)).get("--backend"):
            chosen["MEMORY_BACKEND"] = backend
        return chosen

    @property
    def concerns_hooks(self) -> bool:
        return bool(self.settings.keys() - {"MEMORY_TOOL_PROFILE", "MEMORY_LOG_LEVEL"})


@dataclass(frozen=True)
class AgentClient(ABC):
    """The methods that set a client up take the text of one of its files, and give the new text."""

    name: str

    # The key under which its settings list the MCP servers.
    servers_key: ClassVar = "mcpServers"
    # The events that the hook is wanted for, each with the tools or triggers that matter.
    events: ClassVar[dict[str, str]] = {}
    # The kinds of instruction file that it loads with its default settings.
    loads: ClassVar[tuple[str, ...]] = ()
    # What it makes a person confirm: "always", in the scope "project", with "hooks" or to "allow".
    steps: ClassVar[dict[str, str]] = {}

    @abstractmethod
    def user_places(self) -> Places: ...

    def project_places(self, project: Path) -> Places | None:
        return None

    def places(self, project: Path | None) -> Places | None:
        return self.project_places(project) if project else self.user_places()

    def is_installed(self) -> bool:
        """A client that has run has made its folder."""
        return self.user_places().servers.parent.exists()

    def memories(self, project: Path) -> list[Path]:
        """The files and folders in which it keeps memories of its own for a project."""
        return []

    # Its list of servers.

    def entry(self, text: str) -> ServerEntry | None:
        if (fields := self.entry_fields(text)) is None:
            return None
        command = fields.get("command") or []
        words = [
            *(command if isinstance(command, list) else [command]),
            *(fields.get("args") or []),
        ]
        variables = dict(fields.get("env") or fields.get("environment") or {})
        return ServerEntry(
            list(map(str, words)), {name: str(value) for name, value in variables.items()}
        )

    def add_server(self, text: str, launch: Launch) -> str:
        """An entry that is there already keeps its environment, its flags and its other fields."""
        known, entry = self.entry_fields(text) or {}, self.entry(text)
        if known.keys() & {"url", "httpUrl", "serverUrl"}:
            raise ValueError(f"its {NAME} entry is a remote server")
        wanted = self.wanted_fields([*launch.command, *(entry.flags if entry else [])], known)
        wanted |= {name: v for name, v in self.default_fields().items() if name not in known}
        return self.set_fields(
            text, {name: v for name, v in wanted.items() if known.get(name) != v}
        )

    def remove_server(self, text: str) -> str:
        if self.entry_fields(text) is None:
            return text
        document = JsonDocument(text)
        document.remove([self.servers_key, NAME])
        return document.text

    def wanted_fields(self, command: list[str], known: Json) -> Json:
        return {"command": command[0], "args": command[1:]}

    def default_fields(self) -> Json:
        """The fields that a person may have chosen otherwise."""
        return {}

    def entry_fields(self, text: str) -> Json | None:
        listed = self.servers_in(text) or {}
        if not isinstance(listed, dict) or not isinstance(listed.get(NAME, {}), dict):
            raise ValueError(f"{self.servers_key} has an unexpected type")
        return listed.get(NAME)

    def servers_in(self, text: str) -> object:
        return JsonDocument(text).get(self.servers_key)

    def set_fields(self, text: str, fields: Json) -> str:
        document = JsonDocument(text)
        for name, value in fields.items():
            document.set([self.servers_key, NAME, name], value)
        return document.text

    # Its permissions.

    def add_permissions(self, text: str, tools: Tools) -> str:
        return text

    def remove_permissions(self, text: str, tools: Tools) -> str:
        return text

    # Its hooks.

    @property
    def hook_name(self) -> str:
        """The name that its hooks give as `--client`."""
        return self.name

    def add_hooks(self, text: str, launch: Launch) -> str:
        document = JsonDocument(text)
        for event, matcher in self.events.items():
            entry = ({"matcher": matcher} if matcher else {}) | self.hook_entry(event, launch)
            hook_entries.register(document, event, entry, _OUR_HOOK)
        return document.text

    def remove_hooks(self, text: str) -> str:
        document = JsonDocument(text)
        for event in list(document.get("hooks") or []):
            hook_entries.unregister(document, event, _OUR_HOOK)
        return document.text

    def has_old_hooks(self, text: str) -> bool:
        """Whether it has hooks of ours, and they miss some of the events or tools that matter."""
        document = JsonDocument(text)
        found = {event: hook_entries.matchers(document, event, _OUR_HOOK) for event in self.events}
        covered = (
            found[event] & {wanted, ""} if wanted else found[event]
            for event, wanted in self.events.items()
        )
        return any(found.values()) and not all(covered)

    def hook_entry(self, event: str, launch: Launch) -> Json:
        """What goes into an event's list: a group of one hook."""
        return {"hooks": [{"type": "command"} | self.hook(event, launch)]}

    def hook(self, event: str, launch: Launch) -> Json:
        return {"command": launch.hook_line(self.hook_name), "timeout": HOOK_SECONDS}

    def has_sent(self, said: Json) -> bool:
        """Whether it has sent an event to a hook in the default client's settings."""
        return False

    def read(self, said: Json, base: Event) -> Event | None:
        """Complete `base`, which has the fields that all events share, or ignore the event."""
        return None

    def reply(self, said: Json, event: Event, text: str) -> Json:
        """Word a text for the agent. After a `stop`, that asks for one more turn."""
        return added_context(said, text)

    def deny(self, text: str) -> Json:
        """Stop the command of an `intent`, and give the agent the reason."""
        return denial(text)


def folder_in(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default)


def applications_folder() -> Path:
    """Where this system's desktop applications keep their settings."""
    if sys.platform == "win32":
        return folder_in("APPDATA", Path.home() / "AppData/Roaming")
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    return folder_in("XDG_CONFIG_HOME", Path.home() / ".config")


def our_variables() -> list[str]:
    """Those of our variables that are set in this shell."""
    return sorted(filter(settings.VARIABLE.match, os.environ))
