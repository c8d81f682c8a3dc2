"""Works out what `setup` changes for a client, and what is left for the person to do."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from memorygraph.agents import clients, launch
from memorygraph.agents.base import AgentClient, Places, ServerEntry, Tools
from memorygraph.agents.setup import instructions, outdated
from memorygraph.agents.setup.changes import FileEdits
from memorygraph.errors import ValidationError


@dataclass
class SetupPlan:
    """The changes for one scope, and the `steps` that are left."""

    project: Path
    scope: str
    tools: Tools
    changes: FileEdits = field(default_factory=FileEdits)
    steps: list[str] = field(default_factory=list)

    def places(self, client: AgentClient) -> Places | None:
        return client.places(self.project if self.scope == "project" else None)

    def add(
        self, client: AgentClient, *, with_hooks: bool, allows: bool, timing: str | None
    ) -> None:
        if not (places := self.places(client)):
            return
        start = launch.for_project() if self.scope == "project" else launch.for_user()
        edit = self.changes.edit
        if start.command == launch.BY_NAME_OR_SCRIPT:
            edit(launch.SCRIPT.expanduser(), lambda _: launch.script(), mode=0o755)
        edit(places.servers, partial(client.add_server, launch=start))
        if places.permissions and allows:
            edit(places.permissions, partial(client.add_permissions, tools=self.tools))
        if places.hooks and with_hooks:
            self._add_hooks(client, places.hooks, start)
        if places.instructions and timing != "none":
            self._add_protocol(client, places.instructions, timing)
        applies = {"always": True, self.scope: True, "hooks": with_hooks, "allow": allows}
        for condition, step in client.steps.items():
            if applies.get(condition):
                self.steps.append(f"{client.name}: {step}")

    def remove(self, chosen: list[AgentClient]) -> None:
        """A file that another client or the other scope still needs stays as it is."""
        edit = self.changes.edit
        needed: set[Path | None] = set()
        for client in clients.every():
            places = self.places(client)
            if client not in chosen and places and self._has_entry(client, places):
                needed |= {places.hooks, places.instructions}
        for client in chosen:
            if not (places := self.places(client)):
                continue
            edit(places.servers, client.remove_server)
            if (other := self._other_scope(client)) and self._has_entry(client, other):
                needed.add(other.permissions)
                self._tell_of_the_other_scope(client, other)
            if places.permissions and places.permissions not in needed:
                edit(places.permissions, partial(client.remove_permissions, tools=self.tools))
            if places.hooks and places.hooks not in needed:
                edit(places.hooks, client.remove_hooks)
            if places.instructions and places.instructions not in needed:
                edit(places.instructions, instructions.remove)

    def entry(self, client: AgentClient) -> ServerEntry | None:
        """The client's entry, as it is once the changes are made."""
        places = self.places(client)
        return self.changes.read(places.servers, client.entry) if places else None

    def _has_entry(self, client: AgentClient, places: Places) -> bool:
        with suppress(ValidationError):
            return self.changes.read(places.servers, client.entry) is not None
        return False

    def _other_scope(self, client: AgentClient) -> Places | None:
        return client.places(None if self.scope == "project" else self.project)

    def _tell_of_the_other_scope(self, client: AgentClient, other: Places) -> None:
        scope, whose = (
            ("project", "this project") if self.scope == "user" else ("user", "your user")
        )
        self.steps.append(
            f"{client.name}: {whose} still has the server, in {other.servers}, and any hooks. "
            f"To take those out, run `memorygraph setup {client.name} --remove --scope {scope}`."
        )
        protocol = other.instructions
        if protocol and not self.changes.read(protocol, instructions.has_protocol):
            self.steps.append(
                f"{client.name}: {protocol} lacks the protocol. If you keep the server, run "
                f"`memorygraph setup {client.name} --scope {scope}` to add it."
            )

    def _add_protocol(self, client: AgentClient, file: Path, timing: str | None) -> None:
        """A client reads the instructions of both scopes, so one of them is enough."""
        other = self._other_scope(client)
        has_protocol = partial(self.changes.read, reader=instructions.has_protocol)
        if (
            other
            and other.instructions
            and has_protocol(other.instructions)
            and not has_protocol(file)
        ):
            self.steps.append(
                f"{client.name}: the protocol is in {other.instructions} already, so {file} does "
                "not repeat it. Move it there if you prefer."
            )
        else:
            self.changes.edit(file, partial(instructions.add, timing=timing))

    def _add_hooks(self, client: AgentClient, file: Path, start: launch.Launch) -> None:
        entry = self.entry(client) or ServerEntry([], {})
        if entry.concerns_hooks:
            start = start._replace(entry=client.name)
        self.changes.edit(file, partial(client.add_hooks, launch=start))
        if entry.placeholders:
            self.steps.append(f"{client.name}: {outdated.placeholder_advice(entry)}")
