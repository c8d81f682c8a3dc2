"""Commands that edit, retire and merge memories."""

import time
from typing import Any

import click

from memorygraph.client.client import Client
from memorygraph.errors import MemoryGraphError, ValidationError
from memorygraph.interfaces.cli import memories, output, selecting
from memorygraph.interfaces.cli.listing import yes_option
from memorygraph.interfaces.cli.selecting import Json
from memorygraph.text import numbers

_RULE = "---"


@click.command()
@click.argument("memory_id", metavar="[ID]", required=False)
@click.option("--title")
@click.option("--content", help="With -, it is read from standard input.")
@click.option("--summary", help="An empty one takes the summary away.")
@click.option("--type", help="problem, solution, decision and so on.")
@click.option("--tag", "add_tags", multiple=True, help="Add a tag. Can be repeated.")
@click.option("--untag", "remove_tags", multiple=True, help="Take a tag away. Can be repeated.")
@click.option("--file", "files", multiple=True, metavar="PATH", help="Name all its files anew.")
@click.option("--project", metavar="NAME", help="Move it to a project: a name, or a folder.")
@click.option("--no-project", is_flag=True, help="Take it out of its project.")
@click.option("--importance", type=float, help="From 0 to 1.")
@click.option("--confidence", type=float, help="From 0 to 1.")
@memories.scope_option
@click.option("--pin/--unpin", "pinned", default=None, help="Open every briefing with it, or not.")
@click.option(
    "--forbids",
    multiple=True,
    metavar="COMMAND",
    help="Name anew all the commands that it forbids. An empty one means none.",
)
@click.option("--valid-until", metavar="TIME", help="When it is retired.")
@click.option("--reopen", is_flag=True, help="Take its end away.")
@click.option("--confirm", is_flag=True, help="It is still true, with the code as it is now.")
@click.option("--version", type=int, help="Refuse unless it is at this version.")
@click.option("--where", "words", metavar="WORDS", help="Edit all memories that have these words.")
@selecting.filter_options("where-")
@yes_option
@output.json_option
@click.pass_obj
def edit(
    client: Client,
    /,
    memory_id: str | None,
    words: str | None,
    yes: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Change a memory by flags or, with none, in $EDITOR.

    In place of an ID, the --where options select many memories.
    """
    asked = selecting.selection(client, given, [words or ""])
    if bool(asked) == bool(memory_id):
        raise click.UsageError("Give either an ID, or --where options that select memories.")
    changes = _changes(client, given)
    if memory_id:
        named = changes | {"memory_id": memory_id}
        written = client.call("update_memory", named) if changes else _in_editor(client, memory_id)
        _report(written, "Updated", as_json)
        return
    if not changes or changes.keys() & {"confirm", "version", "title", "content"}:
        raise click.UsageError(
            "Say what to change in them, such as --tag or --type. A title, a content, --confirm "
            "and --version are for one ID."
        )
    selecting.confirm_size(client, asked, "Change the selection?", yes)
    done = selecting.in_parts(client, "edit_memories", asked | {"changes": changes})
    if as_json:
        output.data(done)
    else:
        output.reply(f"Changed {numbers.memories(done['changed'])}.")


@click.command()
@click.argument("memory_ids", metavar="ID...", nargs=-1, required=True)
@click.option("--at", metavar="TIME", default="now", help="When it ends. Default: now.")
@output.json_option
@click.pass_obj
def retire(client: Client, memory_ids: tuple[str, ...], at: str, as_json: bool) -> None:
    """Mark memories as done or no longer true. They stay in the history."""
    for key in memory_ids:
        written = client.call("update_memory", {"memory_id": key, "valid_until": at})
        _report(written, "Retired" if at == "now" else "Set the end of", as_json)


@click.command()
@click.argument("memory_ids", metavar="ID...", nargs=-1, required=True)
@output.json_option
@click.pass_obj
def reopen(client: Client, memory_ids: tuple[str, ...], as_json: bool) -> None:
    """Make retired memories current again."""
    for key in memory_ids:
        written = client.call("update_memory", {"memory_id": key, "reopen": True})
        _report(written, "Reopened", as_json)


@click.command()
@click.argument("keep")
@click.argument("others", metavar="OTHER...", nargs=-1, required=True)
@output.json_option
@click.pass_obj
def merge(client: Client, keep: str, others: tuple[str, ...], as_json: bool) -> None:
    """Merge memories into KEEP, which gets their links, tags and files.

    Their text stays in its history, and their ids lead to it.
    """
    written = client.call("merge_memories", {"memory_id": keep, "others": others})
    _report(written, "Merged into", as_json)


def _changes(client: Client, given: Json) -> Json:
    """The arguments for the flags that were given."""
    context: Json = {"files_involved": selecting.split(given["files"])} if given["files"] else {}
    changes = given | {
        "files": None,
        "content": given["content"] and memories.text_of(given["content"]),
        "add_tags": selecting.split(given["add_tags"]) or None,
        "remove_tags": selecting.split(given["remove_tags"]) or None,
        "forbids": list(given["forbids"]) or None,
        "no_project": given["no_project"] or None,
        "reopen": given["reopen"] or None,
        "confirm": given["confirm"] or None,
    }
    if given["project"]:
        project = selecting.project(client, given["project"], may_be_new=True)
        changes["project"], context["project_path"] = project.name, project.folder
    changes["context"] = context or None
    return {name: value for name, value in changes.items() if value is not None}


def _report(written: Json, verb: str, as_json: bool) -> None:
    from memorygraph.replies import records

    if as_json:
        output.data(written)
        return
    output.reply(f"{verb} {written['id']}." if written["changed"] else "Nothing differed.")
    if "summary" in written["outdated"]:
        output.note("The summary described the earlier content, and was dropped.")
    warning = records.title_warning(written["left_in_title"])
    for line in [*warning, *records.forbidding(written["forbids"])]:
        output.note(line)
    if written["redacted"]:
        output.note(f"Redacted before storing: {', '.join(written['redacted'])}.")


def _in_editor(client: Client, memory_id: str) -> Json:
    """Send only what was changed. If that is refused, the text is kept in a file."""
    memory = client.call("get_memory", {"memory_id": memory_id})["memory"]
    shown = {
        "title": " ".join(memory["title"].split()),
        "type": memory["type"],
        "summary": " ".join((memory["summary"] or "").split()),
        "tags": ", ".join(memory["tags"]),
        "files": ", ".join((memory["context"] or {}).get("files_involved", [])),
        "importance": str(memory["importance"]),
    }
    lines = [*(f"{name}: {value}" for name, value in shown.items()), _RULE, memory["content"], ""]
    original = "\n".join(lines)
    text = click.edit(original, extension=".md", require_save=False) or original
    try:
        before, after = _parsed(original, shown), _parsed(text, shown)
        changes: Json = {name: value for name, value in after.items() if value != before[name]}
        if "files" in changes:
            changes["context"] = {"files_involved": changes.pop("files")}
        named = {"memory_id": memory["id"], "version": memory["version"]}
        return dict(client.call("update_memory", changes | named))
    except MemoryGraphError as error:
        from memorygraph.secrets.redaction import Redactor

        draft = client.settings.home / f"draft-{time.time_ns()}.md"
        draft.write_text(Redactor(credentials=client.settings.redacts).text(text), encoding="utf-8")
        error.message += f" Your text is in {draft}."
        raise


def _parsed(text: str, names: Json) -> dict[str, str]:
    head, rule, content = f"\n{text}".replace("\r\n", "\n").partition(f"\n{_RULE}\n")
    if not rule:
        raise ValidationError(f"The line {_RULE} between the fields and the content is missing.")
    found = {"content": content.strip()}
    for line in filter(str.strip, head.split("\n")):
        name, _, value = line.partition(":")
        if name.strip() not in names:
            raise ValidationError(f"{name[:40]!r} is not one of the fields {', '.join(names)}.")
        found[name.strip()] = value.strip()
    return found


COMMANDS = (edit, retire, reopen, merge)
