"""The part of a request that needs the caller's machine, wherever the store is.

It finds the caller's project, adds the state of the checkout to a write, and marks the memories
of an answer that are stale or from another branch.
"""

import json
import os
import uuid
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Protocol

from memorygraph import errors, upgrade
from memorygraph.deadline import Deadline
from memorygraph.models import fields
from memorygraph.models.requests import Nothing, Unasked
from memorygraph.models.results import WithWarnings
from memorygraph.operations.projects import list_projects
from memorygraph.operations.runtime import recording
from memorygraph.operations.runtime.calls import call
from memorygraph.operations.runtime.registry import Operation, all_operations
from memorygraph.repository import projects, staleness
from memorygraph.repository.branches import Branches
from memorygraph.repository.git import REQUEST_SECONDS, Git, GitError
from memorygraph.repository.moves import Moves
from memorygraph.repository.projects import Project
from memorygraph.repository.recognising import Recognised
from memorygraph.settings import Settings

# Of a longer page, only this many memories are compared with the checkout.
MAX_COMPARED = 100

Json = dict[str, Any]


class Backend(Protocol):
    """What answers the messages of `wire`: a store here, or a server elsewhere."""

    projects: Recognised

    def answer(self, message: Mapping[str, Any], deadline: Deadline) -> Json: ...


class Window:
    """The store as it looks from one folder, for one request.

    That is the caller's own folder, unless the window was opened `at` another.
    """

    def __init__(
        self, backend: Backend, settings: Settings, caller: Json, deadline: Deadline, at: str = ""
    ) -> None:
        self.settings, self.folder = settings, at or caller["folder"]
        self._backend, self._caller, self._deadline = backend, caller, deadline

    def at(self, folder: str) -> "Window":
        return Window(self._backend, self.settings, self._caller, self._deadline, folder)

    def in_conversation(self, conversation: str, folder: str) -> "Window":
        """The window of a hook's event. The log keeps each conversation's writes apart."""
        own = {"folder": folder, "conversation": uuid.uuid5(uuid.NAMESPACE_URL, conversation).hex}
        return Window(self._backend, self.settings, self._caller | own, self._deadline)

    def unhurried(self) -> "Window":
        """A window for work that goes on after the request has been answered."""
        return Window(self._backend, self.settings, self._caller, Deadline(), self.folder)

    @cached_property
    def project(self) -> Project:
        return self._as_stored(projects.working_in(self.folder))

    @cached_property
    def git(self) -> Git:
        return Git(self.project.root, REQUEST_SECONDS)

    def project_of(self, folder: str) -> Project:
        """A relative path is the caller's. One that is no folder is taken for a project's name."""
        path = Path(self._caller.get("cwd") or self.folder, os.path.expanduser(folder))  # noqa: PTH111
        is_folder = os.path.isdir(path)  # noqa: PTH112 (Path's may raise)
        return self._as_stored(projects.identify(str(path) if is_folder else folder))

    def call(
        self,
        operation: str,
        arguments: Mapping[str, Any],
        request_id: str = "",
        *,
        as_text: bool = False,
    ) -> Any:
        """Run an operation, and give its result as JSON data or as text for an agent."""
        caller = self._caller | {"project": Project(), "named_project": Project()}
        message: Json = {"operation": operation, "arguments": arguments, "caller": caller}
        message |= {"id": request_id or uuid.uuid4().hex, "as_text": as_text}
        # The backend says what is wrong with a name that is unknown.
        if not (declared := all_operations().get(operation)):
            return self._send(message)
        if not declared.ignores_project:
            path = named_path(arguments)
            caller["project"] = self.project
            caller["named_project"] = self.project_of(path) if path else Project()
        if declared.records_checkout:
            # If this fails, the write itself reports why.
            with suppress(errors.MemoryGraphError, OSError, ValueError):
                named, folder = caller["named_project"], Path(self.folder)
                state, message["arguments"] = recording.state(
                    self, named or self.project, folder, arguments, is_named=bool(named)
                )
                caller["checkout"] = state.model_dump()
        if issubclass(declared.result, WithWarnings) and self.project:
            ask = partial(self._read, declared, message | {"as_text": False})
            found = (
                declared.in_checkout(self, arguments, ask)
                if declared.in_checkout
                else ask(arguments)
            )
            return declared.reply(found, arguments, as_text=as_text)
        answer = self._send(message)
        if declared.kind == "write":
            self._backend.projects.after_write(
                is_bulk=declared.in_parts and not declared.is_automatic
            )
        return answer

    def _send(self, message: Json) -> Any:
        answer = self._backend.answer(message, self._deadline)
        if "error" in answer:
            raise errors.from_wire(answer["error"])
        return answer["result"]

    def _as_stored(self, found: Project) -> Project:
        if name := self._caller.get("project_name"):
            own = projects.working_in(self._caller["folder"])
            if found.whole.name == own.whole.name:
                return Project(name, (), found.folder or name)
        if not found:
            return found
        recognised = self._backend.projects
        try:
            return recognised.get(found) or recognised.add(
                found, call(self, list_projects, Nothing()).projects
            )
        except errors.BackendError:
            # The request itself may still work.
            return found

    def _read(
        self, operation: Operation, message: Json, arguments: Mapping[str, Any]
    ) -> WithWarnings:
        def read(asked: Mapping[str, Any]) -> WithWarnings:
            found = operation.result.model_validate(self._send(message | {"arguments": asked}))
            assert isinstance(found, WithWarnings)
            return self._with_warnings(found)

        if isinstance(files := arguments.get("files"), list):
            arguments = {**arguments, "files": self._paths(files)}
        found = read(arguments)
        if found.unmerged and issubclass(operation.request, Unasked):
            # What those memories replace or solve still stands here.
            return read({**arguments, "unmerged": list(found.unmerged)})
        return found

    def _with_warnings(self, found: WithWarnings) -> WithWarnings:
        scope = self.project.scope
        ours = {memory.id: memory for memory in found.shown() if memory.project in scope}
        branches, code = Branches(self.git, self.settings.home), staleness.Staleness(self.git)
        for memory in list(ours.values())[:MAX_COMPARED]:
            # Of course the files of another branch's memory differ from these.
            if branch := branches.unmerged(memory):
                found.unmerged[memory.id] = branch
            elif branches.lacks(memory):
                found.lacking.append(memory.id)
            elif changes := code.changes(memory, upgrade.file_digests(self.git, memory)):
                found.stale[memory.id] = changes
        return found

    def _paths(self, files: list[Any]) -> list[Any]:
        """Name files by their paths within the project, and by those that they had before."""
        if len(files) > fields.MAX_LIST or not all(isinstance(name, str) for name in files):
            return files
        root, folder, moves = self.project.root, Path(self.folder), Moves(self.git)
        paths = [staleness.within(root, folder, name) or name for name in files]
        former = []
        with suppress(GitError):
            former = [old for path in paths for old in moves.earlier_names(path)]
        # A memory that was stored in a subfolder may name its files from there.
        here = staleness.within(root, folder, str(folder))
        nearby = [path.removeprefix(f"{here}/") for path in paths]
        return list(dict.fromkeys([*paths, *former, *nearby]))[: fields.MAX_LIST]


def named_path(arguments: Mapping[str, Any]) -> str | None:
    """Find the project that a request names."""
    path = arguments.get("project_path") or arguments.get("project")
    holder = arguments.get("memory") or arguments
    context = holder.get("context") if isinstance(holder, Mapping) else None
    if isinstance(context, str):
        with suppress(ValueError, RecursionError):
            context = json.loads(context)
    if isinstance(context, Mapping):
        path = context.get("project_path") or path
    return path if isinstance(path, str) and len(path) <= 4096 else None
