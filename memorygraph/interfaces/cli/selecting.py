"""What the commands that work on many memories share: filters, project names and short ids."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import click

from memorygraph.client.client import Client
from memorygraph.errors import NotFoundError
from memorygraph.interfaces.cli import output
from memorygraph.repository.projects import Project, meant_by
from memorygraph.text import numbers

Json = dict[str, Any]
Command = TypeVar("Command", bound=Callable[..., Any])
SHORT_ID = 8

_FILTERS: dict[str, Json] = {
    "project": {"metavar": "NAME", "help": "Only this project: its name, or its folder."},
    "type": {"multiple": True, "metavar": "TYPE", "help": "Only this type. Can be repeated."},
    "tag": {"multiple": True, "metavar": "TAG", "help": "Only with this tag. Can be repeated."},
    "all-tags": {"is_flag": True, "help": "It must have all of those tags, and not just one."},
    "source": {"metavar": "SOURCE", "help": "file, commit, conversation, none, or one's name."},
    "state": {"type": click.Choice(["current", "retired", "superseded", "open", "solved", "all"])},
    "scope": {"type": click.Choice(["project", "user"])},
    "pinned": {"is_flag": True, "help": "Only pinned memories."},
    "since": {"metavar": "TIME", "help": "Only those stored at or after this time."},
    "until": {"metavar": "TIME", "help": "Only those stored before this time."},
}

# The arguments for those values of --state that are no state of the store's own.
_STATES: dict[str, Json] = {
    "open": {"state": "current", "solved": False},
    "solved": {"solved": True},
    "all": {},
}

HOW_TO_UNDO_DELETING = "To bring it back, run `memorygraph undo`."


def filter_options(prefix: str = "") -> Callable[[Command], Command]:
    """Add the filters to a command. `selection` takes their values out of its arguments."""

    def add(command: Command) -> Command:
        for name, how in reversed(_FILTERS.items()):
            parameter = f"where_{name.replace('-', '_')}"
            command = click.option(f"--{prefix}{name}", parameter, **how)(command)
        return command

    return add


def selection(client: Client, given: Json, words: Iterable[str]) -> Json:
    """The arguments for the filters that were given."""
    where = {name: given.pop(f"where_{name.replace('-', '_')}") for name in _FILTERS}
    asked = {
        "words": output.argument(" ".join(_as_listed(client, word) for word in words)),
        "projects": where["project"] and project(client, where["project"]).names,
        "memory_types": split(where["type"]),
        "all_tags" if where["all-tags"] else "tags": split(where["tag"]),
        **{name: where[name] for name in ("source", "scope", "pinned", "since", "until")},
    }
    state = _STATES.get(where["state"], {"state": where["state"]}) if where["state"] else {}
    return {name: value for name, value in asked.items() if value} | state


def split(values: Iterable[str]) -> list[str]:
    """An option may be repeated, or have several values apart by commas."""
    return [part.strip() for value in values for part in value.split(",") if part.strip()]


def project(client: Client, given: str, *, may_be_new: bool = False) -> Project:
    """Find a project by its name, by the end of its name, or by its folder."""
    known = [each["name"] for each in client.call("list_projects")["projects"]]
    if name := meant_by(given, known):
        return Project(name, (), name)
    if not may_be_new and not os.path.isdir(given):  # noqa: PTH112 (never raises)
        raise NotFoundError(f"There is no project {given}. `memorygraph projects` lists them.")
    return client.project_of(given)


def short_project(name: str | None) -> str:
    return (name or "").replace("\\", "/").rpartition("/")[2]


def short_ids(ids: Iterable[str]) -> dict[str, str]:
    """Shorten generated ids as far as they stay apart."""
    whole = set(ids)
    for length in (SHORT_ID, 13):
        short = {key: key[:length] if _is_generated(key) else key for key in whole}
        if len(set(short.values())) == len(whole):
            return short
    return {key: key for key in whole}


def confirm_size(client: Client, asked: Json, question: str, yes: bool) -> None:
    """Show how many memories are selected, and a few of them, and ask whether to go on."""
    found = client.call("list_memories", asked | {"limit": 5})
    if not found["total"]:
        raise NotFoundError("No memory passes these filters, so nothing was changed.")
    output.note(f"Selected {numbers.memories(found['total'])}:")
    for memory in found["memories"]:
        output.note(f"- {' '.join(memory['title'].split())[:100]}")
    if rest := found["total"] - len(found["memories"]):
        output.note(f"- and {rest} more")
    output.confirm(question, yes)


def in_parts(client: Client, operation: str, asked: Mapping[str, Any]) -> dict[str, int]:
    """Call an operation until it has been through its whole selection."""
    totals, after = {"changed": 0, "refused": 0}, ""
    while after is not None:
        part = client.call(operation, {**asked, "after": after})
        totals = {name: count + part[name] for name, count in totals.items()}
        after = part["next"]
    if totals["refused"]:
        left = numbers.memories(totals["refused"])
        output.note(f"Left {left} as before: only the author, or an admin, may change that.")
    return totals


def _as_listed(client: Client, word: str) -> str:
    """Memories list a file by its path within the project, however a person names it."""
    path = re.sub(r":\d+(-\d+)?$", "", word)
    is_file = os.sep in os.path.normcase(path) and os.path.isfile(path)  # noqa: PTH113
    return client.project_of().name_of(Path(path).resolve()) if is_file else word


def _is_generated(key: str) -> bool:
    return len(key) >= 32 and not key.strip("0123456789abcdef-")


def note_rename(client: Client) -> None:
    """Say which project this one probably is, if its memories are under another name."""
    from memorygraph.models.projects import ProjectList
    from memorygraph.repository import recognising

    known = ProjectList(**client.call("list_projects")).projects
    if hint := recognising.rename_hint(client.project_of(), known):
        output.note(hint)
