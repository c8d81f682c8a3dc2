"""Commands that list changes and take them back."""

import sys
from collections.abc import Sequence
from typing import Any

import click

from memorygraph.client.client import Client
from memorygraph.interfaces.cli import output
from memorygraph.interfaces.cli.listing import yes_option
from memorygraph.interfaces.cli.selecting import SHORT_ID, Command, Json
from memorygraph.text import numbers, times

SHOWN = 10
# For each list of an undo's answer, what is said of it beforehand and afterwards.
_EFFECTS = {
    "brought_back": ("Bring back", "Brought back"),
    "reverted": ("Revert", "Reverted"),
    "removed": ("Remove", "Removed"),
}


def _filters(command: Command) -> Command:
    sources = click.Choice(["file", "commit", "conversation"])
    for option in (
        click.option("--until", metavar="TIME", help="Only changes before this time."),
        click.option("--since", metavar="TIME", help="Only changes at or after this time."),
        click.option("--source", type=sources, help="Only what was imported or captured from it."),
        click.option("--memory", metavar="ID", help="Only this memory, which may be deleted."),
        click.option("--conversation", metavar="ID", help="Only those of one agent's window."),
    ):
        command = option(command)
    return command


@click.command()
@_filters
@click.option("--limit", type=int, help="Default: 20.")
@click.option("--offset", type=int, help="How many changes to pass over.")
@output.json_option
@click.pass_obj
def log(client: Client, /, as_json: bool, **given: Any) -> None:
    """List the changes of the last 30 days, which `undo` can take back."""
    found = client.call("list_changes", given)
    if as_json:
        output.data(found)
        return
    rows = [
        [
            change["id"][:SHORT_ID],
            times.local(change["at"]),
            (change["conversation"] or "")[:SHORT_ID],
            _described(change),
        ]
        for change in found["changes"]
    ]
    if rows:
        output.table(["ID", "WHEN", "CONVERSATION", "CHANGE"], rows)
    else:
        output.note("No changes found.")


@click.command()
@click.argument("changes", metavar="[ID]...", nargs=-1)
@_filters
@click.option("--dry-run", is_flag=True, help="Only show what would be undone.")
@yes_option
@output.json_option
@click.pass_obj
def undo(client: Client, /, dry_run: bool, yes: bool, as_json: bool, **given: Any) -> None:
    """Take back the last change, or the changes with these ids or filters.

    What was changed later stays. If that keeps something from being undone, the exit code is 1.
    """
    plan = client.call("preview_undo", given)
    _show(plan)
    if dry_run:
        if as_json:
            output.data(plan)
        return
    if plan["is_finished"] and plan["conflicts"] and not _effects(plan):
        output.note(
            "Nothing was changed. For an earlier change, run `undo ID` with an id from `log`."
        )
        sys.exit(1)
    output.confirm("Undo this?", yes)
    done = _undone(client, given, [change["id"] for change in plan["changes"]])
    for conflict in done["conflicts"]:
        if conflict not in plan["conflicts"][:SHOWN]:
            output.note(f"Conflict: {conflict}")
    if as_json:
        output.data(done)
    else:
        output.reply(" ".join(_effects(done)) or "It was all as before already.")
    sys.exit(1 if done["conflicts"] else 0)


def _undone(client: Client, given: Json, ids: Sequence[str]) -> Json:
    """Undo exactly the changes that were shown, whatever has been written since."""
    asked = given | {"changes": ids}
    done = part = client.call("undo", asked)
    while not part["is_finished"]:
        part = client.call("undo", asked)
        done = done | {name: done[name] + part[name] for name in (*_EFFECTS, "links", "conflicts")}
    return dict(done) | {"is_finished": True}


def _show(plan: Json) -> None:
    _some([f"{times.local(c['at'])}  {_described(c)}" for c in plan["changes"]])
    for name, (verb, _) in _EFFECTS.items():
        _some([f"  {verb}: {_quoted(memory)}" for memory in plan[name]])
    _some([f"Conflict: {conflict}" for conflict in plan["conflicts"]])
    if not plan["is_finished"]:
        output.note("This shows only the latest part of what will be undone.")


def _some(lines: Sequence[str]) -> None:
    for line in lines[:SHOWN]:
        output.note(line)
    if len(lines) > SHOWN:
        output.note(f"  and {len(lines) - SHOWN} more")


def _effects(done: Json) -> list[str]:
    said = [
        f"{verb} {numbers.memories(len(done[name]))}."
        for name, (_, verb) in _EFFECTS.items()
        if done[name]
    ]
    if done["links"]:
        said.append(f"Changed {numbers.counted(done['links'], 'link')} back.")
    return said


def _described(change: Json) -> str:
    subject = f" ({change['subject']['id'][:SHORT_ID]})" if change["subject"] else ""
    by = f"{change['user']}: " if change["user"] else ""
    return f"{'(undone) ' if change['is_undone'] else ''}{by}{change['summary']}{subject}"


def _quoted(memory: Json) -> str:
    title = " ".join(memory["title"].split())[:80]
    return f'"{title}" ({memory["id"][:SHORT_ID]})' if title else str(memory["id"])


COMMANDS = (log, undo)
