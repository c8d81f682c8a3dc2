"""Commands that work on the whole store: export, import and reindex."""

from pathlib import Path

import click

from memorygraph.client.client import Client
from memorygraph.interfaces import output
from memorygraph.text import numbers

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
@output.json_option
@click.pass_obj
def export(client: Client, form: str, path: Path, dialect: str, as_json: bool) -> None:
    """Write out every memory and link."""
    from memorygraph.admin import files

    with output.progress() as progress:
        memories, links = files.export(client, path, form, progress, dialect)
    output.note(f"Exported {numbers.records(memories, links)} to {path}.")
    if as_json:
        output.data({"memories": memories, "relationships": links, "output": str(path)})


@click.command("import")
@click.argument("path", type=PATH, required=False)
@click.option("--input", "input_path", type=PATH, help="The same as PATH.")
@click.option("--format", metavar="NAME", expose_value=False, help="Ignored: it is detected.")
@click.option("--skip-duplicates", is_flag=True, help="Keep a stored memory that has the same id.")
@click.option("--dry-run", is_flag=True, help="Tell what would be added, and add nothing.")
@output.json_option
@click.pass_obj
def import_(
    client: Client, /, path: Path | None, input_path: Path | None, as_json: bool, **options: bool
) -> None:
    """Bring in an export, another tool's memory, or a repository's ADRs and CLAUDE.md."""
    from memorygraph.admin import files

    if not (path := path or input_path):
        raise click.UsageError("Give the PATH of the file or folder to import.")
    with output.progress() as progress:
        done = files.import_file(client, path, progress=progress, **options)
    if options["dry_run"]:
        output.note("A dry run: nothing was changed.")
    for reason in done.skipped:
        output.note(reason)
    output.note(
        f"Memories: {done.added_memories} added, {done.updated_memories} updated, "
        f"{done.unchanged_memories} already here.\n"
        f"Relationships: {done.added_relationships} added, {done.updated_relationships} updated, "
        f"{done.unchanged_relationships} already here."
    )
    if as_json:
        output.data(done.model_dump())


@click.command()
@click.pass_obj
def reindex(client: Client) -> None:
    """Rebuild the search index. Vectors follow in the background."""
    from memorygraph.admin import files

    total = client.call("reindex")["remaining"]
    with output.progress() as progress:
        files.finish_indexing(client, total, progress)
    output.note(f"Indexed {numbers.memories(total)}.")


COMMANDS = (export, import_, reindex)
