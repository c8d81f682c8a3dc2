"""Commands that work on the whole store: export, import and reindex."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from memorygraph.client.client import Client, own_folder
from memorygraph.errors import ValidationError
from memorygraph.interfaces.cli import history, output, past
from memorygraph.text import numbers

if TYPE_CHECKING:
    from memorygraph.models.sources import ImportReport

PATH = click.Path(path_type=Path, readable=False)


@click.command()
@click.option(
    "--format",
    "form",
    type=click.Choice(["json", "markdown", "cypher"]),
    default="json",
    help="json (the default) is lossless; markdown writes a folder; cypher a script.",
)
@click.option(
    "--output", "path", type=PATH, required=True, help="The file or folder; - for stdout."
)
@click.option(
    "--dialect",
    type=click.Choice(["neo4j", "memgraph"]),
    default="neo4j",
    help="Whose constraints a Cypher script begins with. Default: neo4j.",
)
@click.option(
    "--project",
    metavar="PATH",
    help="Only this project, without private memories. With markdown, a folder to commit.",
)
@output.json_option
@click.pass_obj
def export(
    client: Client, form: str, path: Path, dialect: str, project: str | None, as_json: bool
) -> None:
    """Write out the memories and links of the whole store, or of one project."""
    from memorygraph.importers import files, reports

    if form == "markdown" and project is not None:
        done = files.share(client, path, project)
        output.note(reports.of_sharing(done, path))
        if as_json:
            output.data(done.model_dump() | {"output": str(path)})
        _fail_if_any(done.refused)
        return
    with output.progress() as progress:
        memories, links = files.export(client, path, form, progress, dialect, project)
    output.note(f"Exported {numbers.records(memories, links)} to {path}.")
    if as_json:
        output.data({"memories": memories, "relationships": links, "output": str(path)})


@click.command("import")
@click.argument("path", type=PATH, nargs=-1)
@click.option("--input", "input_path", type=PATH, help="The same as PATH.")
@click.option("--format", metavar="NAME", expose_value=False, help="Ignored: it is detected.")
@click.option("--skip-duplicates", is_flag=True, help="Keep a stored memory that has the same id.")
@click.option(
    "--restore-deleted",
    is_flag=True,
    help="Bring back what you have deleted since the last import.",
)
@click.option(
    "--backup",
    "is_backup",
    is_flag=True,
    help="PATH holds your own Markdown export: restore it, even if it is kept in Git.",
)
@click.option("--git", is_flag=True, help="Read the commits of the repository at PATH, or here.")
@click.option(
    "--conversations",
    is_flag=True,
    help="Read the clients' transcripts of the project at PATH, or here.",
)
@click.option("--since", metavar="DATE", help="With --git: only the commits since then.")
@click.option(
    "--limit",
    type=click.IntRange(1, 1_000_000),
    metavar="N",
    help="With --git: read the latest N commits. Default: 5000.",
)
@click.option("--dry-run", is_flag=True, help="Tell what would change, and change nothing.")
@output.json_option
@click.pass_obj
def import_(
    client: Client,
    /,
    path: tuple[Path, ...],
    input_path: Path | None,
    git: bool,
    conversations: bool,
    since: str | None,
    limit: int | None,
    as_json: bool,
    **options: bool,
) -> None:
    """Bring in history, conversations, decisions, rules, notes, a shared folder or an export."""
    from memorygraph.importers import files, reports

    paths = [*path, *filter(None, [input_path])]
    if git and conversations:
        raise click.UsageError("Give --git or --conversations, and run the other one after it.")
    if (since or limit) and not git:
        raise click.UsageError("--since and --limit choose commits. Add --git.")
    if len(paths) > 1 and (git or conversations):
        raise click.UsageError("--git and --conversations take one PATH at a time.")
    if not paths and not git and not conversations:
        raise click.UsageError("Give the PATH of a file or folder, --git or --conversations.")
    if len(paths) > 1 and (missing := [each for each in paths if not os.path.lexists(each)]):
        raise ValidationError(f"There is no {missing[0]}, so nothing was imported. Check the path.")
    common = {name: options[name] for name in ("dry_run", "restore_deleted")}

    def bring_in(source: Path) -> "ImportReport":
        # Reading a transcript moves the client into that one's project.
        client.work_in(own_folder())
        if git:
            return history.bring_in(client, source, since=since, limit=limit, **common)
        if conversations or past.is_transcript(source):
            return past.bring_in(client, source, **common)
        with output.progress() as progress:
            report = files.import_file(client, source, progress=progress, **options)
        output.note(reports.of_import(report))
        return report

    done, *others = map(bring_in, paths or [Path.cwd()])
    for other in others:
        done.add(other)
    if options["dry_run"]:
        output.note("A dry run: nothing was changed.")
    if as_json:
        output.data(done.model_dump())
    _fail_if_any(done.refused)


@click.command()
@click.pass_obj
def reindex(client: Client) -> None:
    """Rebuild the search index. Vectors follow in the background."""
    from memorygraph.importers import files

    total = client.call("reindex")["remaining"]
    with output.progress() as progress:
        files.finish_indexing(client, total, progress)
    output.note(f"Indexed {numbers.memories(total)}.")


def _fail_if_any(refusals: list[str]) -> None:
    """The other files have been dealt with, but a script must not take this for success."""
    if refusals:
        raise ValidationError("\n".join(refusals))


COMMANDS = (export, import_, reindex)
