"""Commands that store, find, link and delete memories."""

import re
import sys
from typing import Any

import click

from memorygraph.client.client import Client
from memorygraph.interfaces.cli import output, selecting
from memorygraph.text import times

_MAX_STDIN_BYTES = 2**20
_INSTANT = re.compile(r"\d{4}-\d\d-\d\dT[\d:]{8}\+00:00")
# The lines of a memory's reply that give times of the store's own.
_DATED_LINE = re.compile(
    r"^(?:(?:Created|Updated|Valid \w+|Retired\w*):.*|- Version \d+, until \S+|- .*\[link \S+\])",
    re.MULTILINE,
)

as_of_option = click.option("--as-of", metavar="TIME", help="What was true then.")
known_at_option = click.option("--known-at", metavar="TIME", help="What the store knew then.")
valid_from_option = click.option("--valid-from", metavar="TIME", help="Since when it is true.")
scope_option = click.option(
    "--scope", type=click.Choice(["project", "user"]), help="With user, it holds in every project."
)


def _run(client: Client, operation: str, as_json: bool, arguments: dict[str, Any]) -> None:
    if as_json:
        output.data(client.call(operation, arguments))
    else:
        output.reply(client.text(operation, arguments))


def text_of(given: str) -> str:
    return (
        output.read(sys.stdin.buffer, _MAX_STDIN_BYTES) if given == "-" else output.argument(given)
    )


@click.command()
@click.argument("content", required=False)
@click.option("--content", "content_option", help="The same as CONTENT.")
@click.option("--title", help="Default: the first line of the content.")
@click.option("--type", help="problem, solution, decision and so on. Default: general.")
@click.option("--summary", help="A sentence or two.")
@click.option("--tag", "--tags", "tags", multiple=True, help="Repeat it, or separate by commas.")
@click.option("--importance", type=float, help="From 0 to 1. Default: 0.5.")
@click.option("--project", metavar="PATH", help="Default: the current project.")
@click.option("--file", "files", multiple=True, metavar="PATH", help="A file that it is about.")
@click.option("--link", "links", type=(str, str), multiple=True, metavar="TYPE ID", help="Link it.")
@click.option("--supersedes", multiple=True, metavar="ID", help="A memory that it replaces.")
@valid_from_option
@click.option("--valid-until", metavar="TIME", help="When it expires.")
@scope_option
@click.option("--pin", "pinned", is_flag=True, help="Open every briefing with it.")
@click.option("--forbids", multiple=True, metavar="COMMAND", help="A command that it forbids.")
@output.json_option
@click.pass_obj
def store(client: Client, /, as_json: bool, **given: Any) -> None:
    """Store a memory. A CONTENT of - is read from standard input."""
    content = given.pop("content_option") or given["content"]
    if content is None:
        raise click.UsageError("Give the memory's CONTENT, or - to read it from standard input.")
    context = {"project_path": given.pop("project"), "files_involved": given.pop("files")}
    given |= {
        "content": text_of(content),
        "tags": selecting.split(given["tags"]),
        "supersedes": selecting.split(given["supersedes"]),
        "links": [{"type": kind, "to": target} for kind, target in given["links"]],
        "context": context if any(context.values()) else None,
    }
    _run(client, "store_memory", as_json, given)


@click.command()
@click.argument("query", nargs=-1)
@click.option("--type", "memory_types", multiple=True, help="Only this type. Can be repeated.")
@click.option("--project", "project_path", metavar="PATH", help="Only this project.")
@click.option("--file", "files", multiple=True, metavar="PATH", help="A file you are working on.")
@click.option("--limit", type=int, default=10, help="Default: 10.")
@click.option("--offset", type=int, help="How many hits to pass over.")
@as_of_option
@known_at_option
@click.option("--explain", is_flag=True, help="Show the parts of each score.")
@output.json_option
@click.pass_obj
def recall(client: Client, /, as_json: bool, explain: bool, **given: Any) -> None:
    """Find memories. A QUERY of - is read from standard input."""
    if not given["files"]:
        del given["files"]
    given["query"] = text_of(" ".join(given["query"]))
    if as_json or not explain:
        _run(client, "recall_memories", as_json, given)
        return
    found = client.call("recall_memories", given)
    lines = []
    for number, hit in enumerate(found["hits"], found["offset"] + 1):
        title = " ".join(hit["memory"]["title"].split())
        parts = " ".join(f"{name} {part:+.3f}" for name, part in hit["parts"].items())
        lines += [
            f"**{number}. {title}** (ID: {hit['memory']['id']})",
            f"Match: {hit['match'] or 'not ranked'} | Score: {hit['score']:.3f} = {parts or 0}",
        ]
    output.reply("\n".join(lines) or "No memories found.")


@click.command()
@click.argument("memory_id")
@click.option("--history", "include_history", is_flag=True, help="Add versions and ended links.")
@as_of_option
@known_at_option
@output.json_option
@click.pass_obj
def show(client: Client, /, as_json: bool, **given: Any) -> None:
    """Show a memory with its links."""
    found = client.call("get_memory", given)
    if as_json:
        output.data(found)
        return
    head, content, tail = client.text("get_memory", given).partition(
        f"**Content:**\n{found['memory']['content']}"
    )
    output.reply(_in_local_time(head) + content + _in_local_time(tail))


def _in_local_time(text: str) -> str:
    def local(line: re.Match[str]) -> str:
        return _INSTANT.sub(lambda instant: times.local(instant[0]), line[0])

    return _DATED_LINE.sub(local, text)


@click.command()
@click.argument("from_memory_id", metavar="FROM")
@click.argument("relationship_type", metavar="TYPE")
@click.argument("to_memory_id", metavar="TO")
@click.option("--strength", type=float, help="From 0 to 1. Default: 0.5.")
@click.option("--confidence", type=float, help="From 0 to 1. Default: 0.8.")
@click.option("--context", help="Scope, conditions and evidence, in words.")
@valid_from_option
@click.option("--valid-until", metavar="TIME", help="When it stops being true.")
@click.option("--supersedes", metavar="ID", help="A link that this one ends.")
@output.json_option
@click.pass_obj
def link(client: Client, /, as_json: bool, **given: Any) -> None:
    """Link two memories, as in: link FIX_ID SOLVES PROBLEM_ID."""
    _run(client, "create_relationship", as_json, given)


@click.command()
@click.argument("memory_id")
@click.option("--purge", is_flag=True, help="For good: also from what undo and backups keep.")
@output.json_option
@click.pass_obj
def delete(client: Client, memory_id: str, purge: bool, as_json: bool) -> None:
    """Delete a memory with its versions and links."""
    if not purge:
        written = client.call("delete_memory", {"memory_id": memory_id})
        if as_json:
            output.data(written)
        else:
            output.reply(f"Memory deleted successfully: {written['id']}")
            output.note(selecting.HOW_TO_UNDO_DELETING)
        return
    from memorygraph.transfer import maintenance

    key = maintenance.purge(client, memory_id)
    for path in maintenance.unpurged(client.settings):
        output.note(f"{path} was not changed, and may hold a copy.")
    if as_json:
        output.data({"id": key, "purged": True})
    else:
        output.reply(f"Memory deleted successfully: {key}")
        if client.settings.location.path:
            output.reply("It is in no backup and not in the store's file.")
        else:
            output.reply("It is nowhere in the graph. The server's logs and backups may have it.")


@click.command()
@click.argument("relationship_id", metavar="LINK_ID")
@click.option("--at", "valid_until", metavar="TIME", help="When it stopped holding. Default: now.")
@click.option("--remove", is_flag=True, help="It was a mistake: take it out of the history too.")
@output.json_option
@click.pass_obj
def unlink(client: Client, /, remove: bool, as_json: bool, **given: Any) -> None:
    """End a link, or remove it. `show` gives the ids of a memory's links."""
    if remove and given["valid_until"]:
        raise click.UsageError("A link is either ended --at a time or removed, not both.")
    written = client.call("delete_relationship" if remove else "end_relationship", given)
    if as_json:
        output.data(written)
    elif not written["changed"]:
        output.reply(f"The link {written['id']} had ended already.")
    else:
        output.reply(f"{'Removed' if remove else 'Ended'} the link {written['id']}.")


COMMANDS = (store, recall, show, link, unlink, delete)
