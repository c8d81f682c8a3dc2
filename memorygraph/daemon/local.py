"""The part of answering that needs the caller's machine, wherever the store is."""

import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

from memorygraph import errors, projects
from memorygraph.daemon import checkout, folders
from memorygraph.deadline import Deadline
from memorygraph.hooks import protocol
from memorygraph.hooks.events import Event
from memorygraph.hooks.notes import Notes
from memorygraph.models.requests import StoreMemory
from memorygraph.settings import Settings


class Backend(Protocol):
    """What answers the messages of `wire`: a store here, or a server elsewhere."""

    needs_restart: bool
    is_replaced: bool

    def answer(self, message: Mapping[str, Any], deadline: Deadline) -> dict[str, Any]: ...

    def check_files(self) -> None: ...

    def use_quiet_moment(self) -> None: ...

    def may_leave(self) -> bool: ...

    def close(self) -> None: ...


def answer(
    backend: Backend, settings: Settings, message: Mapping[str, Any], deadline: Deadline
) -> dict[str, Any]:
    """Add the state of the checkout to a write, and warnings about stale memories to an answer."""
    caller, operation = message["caller"], message.get("operation")

    def ask(name: str, arguments: Mapping[str, Any], own: Mapping[str, Any], as_text: bool) -> Any:
        asked = {"operation": name, "arguments": arguments, "caller": own, "as_text": as_text}
        found = answer(backend, settings, asked | {"id": uuid.uuid4().hex}, deadline)
        if "error" in found:
            raise errors.from_wire(found["error"])
        return found["result"]

    def first_known(names: list[str]) -> Any:
        # On a team server, a folder's path may be a project of someone else's machine.
        if settings.location.engine == "cloud":
            return None
        return ask("first_known_project", {"names": names}, caller | {"project": []}, False)["name"]

    def tell(event: Event) -> str:
        own = projects.working_in(event.folder)
        if (whole := folders.of(backend).project(own, first_known)) != own:
            event = replace(event, folder=whole[0])
        return Notes(ask, caller, settings.home, event).text()

    if operation == "hook" and not caller.get("identity"):
        return {"result": protocol.answer(message["arguments"], tell).hex()}
    if operation and operation not in folders.WITHOUT_PROJECT and caller.get("folder"):
        project = folders.of(backend).project(caller.get("project", []), first_known)
        caller = caller | {"project": project}
        message = {**message, "caller": caller}
    names = caller.get("named_project") or caller.get("project")
    if not operation or not caller.get("folder") or not names:
        return backend.answer(message, deadline)
    root, arguments = Path(names[-1]), message["arguments"]
    if operation in ("store_memory", "update_memory"):
        with suppress(errors.MemoryGraphError, OSError, ValueError):
            if operation == "store_memory":
                context = StoreMemory.parse(arguments).context if "context" in arguments else None
                files = context.files_involved if context else []
            else:
                wanted = {"memory_id": arguments.get("memory_id"), "include_relationships": False}
                old = ask("get_memory", wanted, caller, False)
                is_ours = old["memory"]["project"] in names and old["memory"]["context"]
                files = old["memory"]["context"]["files_involved"] if is_ours else []
            digests = checkout.digests(root, Path(caller["folder"]), files)
            state = projects.head(root) | {"file_digests": digests} if root.is_absolute() else {}
            message = {**message, "caller": caller | {"checkout": state}}
    found = backend.answer(message, deadline)
    folders.of(backend).notice(operation)
    if files_of := found.get("files"):
        root = Path(caller["project"][-1])
        changes = {
            k: said for k, files in files_of.items() if (said := checkout.stale(root, files))
        }
        if changes and message["as_text"]:
            found["result"] = checkout.annotated(found["result"], changes)
        elif changes:
            found["result"]["stale"] = changes
    return found
