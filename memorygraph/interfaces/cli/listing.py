"""Commands that list memories, tags and projects, and look after projects."""

from typing import Any

import click

from memorygraph.client.client import Client
from memorygraph.interfaces.cli import output, selecting
from memorygraph.repository.projects import is_part_of
from memorygraph.text import numbers, times

yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")


@click.command("list")
@click.argument("words", nargs=-1)
@selecting.filter_options()
@click.option(
    "--sort",
    type=click.Choice(["created", "updated", "importance", "title"]),
    default="created",
    help="Default: created, the newest first.",
)
@click.option("--reverse", is_flag=True, help="In the opposite order.")
@click.option("--limit", type=int, help="Default: 30.")
@click.option("--offset", type=int, help="How many memories to pass over.")
@output.json_option
@click.pass_obj
def list_memories(client: Client, /, words: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """List memories, or those that have all of some WORDS."""
    asked = selecting.selection(client, given, words)
    found = client.call("list_memories", asked | given)
    if as_json:
        output.data(found)
        return
    if not (memories := found["memories"]):
        output.note(f"There are only {found['total']}." if found["total"] else "No memories found.")
        selecting.note_rename(client)
        return
    short = selecting.short_ids(memory["id"] for memory in memories)
    is_by_edit = given["sort"] == "updated"
    rows = [
        [
            short[memory["id"]],
            times.local(memory["updated_at" if is_by_edit else "created_at"]),
            memory["type"],
            "(user)" if memory["scope"] == "user" else selecting.short_project(memory["project"]),
            _state(memory, found),
            memory["title"],
        ]
        for memory in memories
    ]
    when = "UPDATED" if is_by_edit else "STORED"
    output.table(["ID", when, "TYPE", "PROJECT", "STATE", "TITLE"], rows)
    if (end := found["offset"] + len(memories)) < found["total"]:
        output.note(f"{found['offset'] + 1} to {end} of {found['total']}. Next: --offset {end}")


@click.command()
@selecting.filter_options()
@output.json_option
@click.pass_obj
def tags(client: Client, /, as_json: bool, **given: Any) -> None:
    """List the tags, with how many memories have each."""
    counts = client.call("count_memories", selecting.selection(client, given, []))["tags"]
    if as_json:
        output.data({"tags": [{"name": tag, "memories": count} for tag, count in counts.items()]})
    elif counts:
        output.table(["MEMORIES", "TAG"], [(count, tag) for tag, count in counts.items()])
    else:
        output.note("No tags found.")


@click.command()
@click.argument("words", nargs=-1)
@selecting.filter_options()
@yes_option
@output.json_option
@click.pass_obj
def forget(
    client: Client, /, words: tuple[str, ...], yes: bool, as_json: bool, **given: Any
) -> None:
    """Delete all memories that pass some filters, such as --source commit."""
    if not (asked := selecting.selection(client, given, words)):
        raise click.UsageError("Say which memories to forget, by WORDS or by a filter.")
    _forget(client, asked, yes, as_json)


@click.group(invoke_without_command=True)
@output.json_option
@click.pass_context
def projects(context: click.Context, as_json: bool) -> None:
    """List the projects, or rename one, forget it, or switch it off."""
    if context.invoked_subcommand:
        return
    client: Client = context.obj
    found = client.call("list_projects")
    if as_json:
        output.data(found)
        return
    here = client.project_of().names
    rows = [
        [
            project["memories"],
            times.local(project["last_stored"]) if project["last_stored"] else "",
            "off" if project["off"] else "on",
            project["name"] + (" (here)" if project["name"] in here else ""),
        ]
        for project in found["projects"]
    ]
    if rows:
        output.table(["MEMORIES", "LAST STORED", "HOOKS", "PROJECT"], rows)
    else:
        output.note("No project has memories yet.")
    selecting.note_rename(client)


@projects.command()
@click.argument("old")
@click.argument("new")
@output.json_option
@click.pass_obj
def rename(client: Client, old: str, new: str, as_json: bool) -> None:
    """Move the memories of OLD to NEW, a name or a folder. If NEW has some, the two are merged."""
    target = selecting.project(client, new, may_be_new=True)
    name = selecting.project(client, old).name
    if name == target.name:
        raise click.UsageError(
            f"OLD and NEW are both {name}. `memorygraph projects` has the names."
        )
    from memorygraph.hooks.capture import ledger

    home, done = client.settings.home, {"changed": 0}
    for each in _with_parts(client, [name]):
        renamed = target.name + each.removeprefix(name)
        asked = {"old": each, "new": renamed, "new_path": target.folder}
        moved = selecting.in_parts(client, "rename_project", asked)
        done = moved | {"changed": done["changed"] + moved["changed"]}
        ledger.add(home, renamed, ledger.read(home, each))
    if as_json:
        output.data(done)
    else:
        output.reply(f"Moved {numbers.memories(done['changed'])} from {name} to {target.name}.")


@projects.command("forget")
@click.argument("name")
@yes_option
@output.json_option
@click.pass_obj
def forget_project(client: Client, name: str, yes: bool, as_json: bool) -> None:
    """Delete a project's memories. Those with the user scope stay."""
    names = _with_parts(client, selecting.project(client, name).names)
    asked = {"projects": names, "scope": "project"}
    _forget(client, asked, yes, as_json)


@projects.command()
@click.argument("name", default=".")
@output.json_option
@click.pass_obj
def off(client: Client, name: str, as_json: bool) -> None:
    """Have your hooks tell nothing and capture nothing in a project, by default this one."""
    _switch(client, name, True, as_json)


@projects.command()
@click.argument("name", default=".")
@output.json_option
@click.pass_obj
def on(client: Client, name: str, as_json: bool) -> None:
    """Switch your hooks on again in a project, by default this one."""
    _switch(client, name, False, as_json)


def _with_parts(client: Client, names: list[str]) -> list[str]:
    """The parts of a repository go wherever it does."""
    known = [each["name"] for each in client.call("list_projects")["projects"]]
    return [*names, *(name for name in known if is_part_of(name, names))]


def _switch(client: Client, name: str, is_off: bool, as_json: bool) -> None:
    project = None if name == "." else selecting.project(client, name).name
    status = client.call("switch_project", {"project": project, "off": is_off})
    if as_json:
        output.data(status)
    else:
        output.reply(f"Hooks are {'off' if is_off else 'on'} in {status['name']}.")


def _forget(client: Client, asked: selecting.Json, yes: bool, as_json: bool) -> None:
    selecting.confirm_size(client, asked, "Delete the selection?", yes)
    done = selecting.in_parts(client, "delete_memories", asked)
    if as_json:
        output.data(done)
    else:
        output.reply(f"Deleted {numbers.memories(done['changed'])}.")
        output.note(selecting.HOW_TO_UNDO_DELETING)


def _state(memory: selecting.Json, listing: selecting.Json) -> str:
    state: str = listing["states"][memory["id"]]
    if state == "current" and memory["id"] in listing["solved"]:
        return "solved"
    if state == "current" and memory["pinned"]:
        return "pinned"
    return "expiring" if state == "current" and memory["valid_until"] else state


COMMANDS = (list_memories, tags, forget, projects)
