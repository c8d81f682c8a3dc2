"""A repository's history: importing it, and asking it why a file is as it is."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from memorygraph.client.client import Client
from memorygraph.errors import ValidationError
from memorygraph.interfaces.cli import output
from memorygraph.repository import checkouts
from memorygraph.repository.git import Git
from memorygraph.text import numbers

if TYPE_CHECKING:
    from memorygraph.models.sources import HistoryReport


@click.command()
@click.argument("target", metavar="FILE[:LINE[-LAST]]")
@click.option(
    "--limit",
    type=click.IntRange(1, 1000),
    default=12,
    metavar="N",
    help="Tell the N memories that matter most. Default: 12.",
)
@output.json_option
@click.pass_obj
def why(client: Client, target: str, limit: int, as_json: bool) -> None:
    """Tell the decisions, fixes and causes behind a file or its lines, in order."""
    from memorygraph.operations import why as asking
    from memorygraph.replies import file_history

    name, lines = asking.split(target, Path())
    file = Path(name).resolve()
    if checkouts.root_of(file):
        client.work_in(str(next(folder for folder in file.parents if folder.is_dir())))
    found = asking.story(client, file, lines, limit)
    if not found.memories and not file.exists():
        raise ValidationError(f"There is no file {file}, and no memory of one. Check the path.")
    if as_json:
        output.data(found.model_dump(mode="json"))
        return
    if found.memories:
        output.reply(file_history.told(found))
    else:
        output.note(f"No memory is about {target}.")
    if found.total > len(found.memories):
        output.note(f"\nThese are {len(found.memories)} of {found.total}. --limit shows more.")
    if not any(memory.commit for memory in found.memories):
        output.note("`memorygraph import --git` brings in a repository's history.")


def findings(client: Client) -> list[dict[str, str]]:
    """For `doctor`: whether the store has this repository's latest commits."""
    from memorygraph.importers.commits import following

    project = client.project_of().whole
    if not project or not Git(project.root).head.commit:
        return []
    state, fix = "up to date", ""
    if not following.is_followed(client, project):
        state = "not imported; `memorygraph import --git` does that"
    elif behind := following.backlog(client, project).commits:
        state = f"behind by {numbers.counted(behind, 'commit')}"
        fix = "Run `memorygraph import --git`, or start a conversation in a client with hooks."
    return [{"part": "history", "state": state, "fix": fix}]


def offer_import(client: Client, *, may_ask: bool) -> None:
    """Inside a repository whose history is not stored, ask a person, or tell a script how."""
    project = client.project_of().whole
    if not project or not Git(project.root).head.commit:
        return
    if client.call("list_commits", {"projects": project.names, "limit": 1})["commits"]:
        return
    question = "Fill the memory from this repository's history (its latest 5,000 commits)?"
    if not may_ask:
        output.note("To fill the memory from this repository's history: memorygraph import --git")
    elif click.confirm(question, True, err=True):
        bring_in(client, project.root)


def bring_in(
    client: Client,
    folder: Path,
    *,
    since: str | None = None,
    limit: int | None = None,
    dry_run: bool = False,
    restore_deleted: bool = False,
) -> "HistoryReport":
    """Import commits with a progress bar, and tell what came of it."""
    from memorygraph.importers import files, reports
    from memorygraph.importers.commits.importing import LATEST, CommitOptions
    from memorygraph.models import fields

    try:
        start = fields.instant(since) if since else None
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--since") from None
    options = CommitOptions(limit or LATEST, start, dry_run, restore_deleted)
    with output.progress() as progress:
        done = files.import_history(client, folder, options, progress)
    output.note(reports.of_history(done))
    return done


COMMANDS = (why,)
