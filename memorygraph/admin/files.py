"""Exports a store to files and imports files into it, a batch at a time."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, TextIO

from memorygraph.client.client import Client
from memorygraph.disk import replacing
from memorygraph.errors import ValidationError
from memorygraph.formats import cypher_script, detection, json_format, markdown
from memorygraph.formats.records import batches
from memorygraph.models.pages import Page, consistent, in_turn
from memorygraph.models.records import Change
from memorygraph.models.results import Imported

# Told the name of a phase, how much of it is done, and how much there is, if that is known.
Progress = Callable[[str, int, int | None], None]


def silently(phase: str, done: int, total: int | None) -> None:
    """Report progress to nobody."""


def export(
    client: Client, path: Path, form: str, progress: Progress = silently, dialect: str = "neo4j"
) -> tuple[int, int]:
    """Write `json`, `cypher` or `markdown`, and give the numbers of memories and of links."""
    settings = client.settings
    if path.resolve() in (settings.location.path, settings.sqlite_path):
        raise ValidationError(f"{path} is the store itself. Choose another --output.")
    content = pages(client, progress)

    def write(out: TextIO) -> tuple[int, int]:
        if form == "cypher":
            return cypher_script.write(content, out, dialect)
        return json_format.write(content, out, settings.backend)

    try:
        if form == "markdown":
            return markdown.write(content, path)
        if str(path) == "-":
            with open(sys.stdout.fileno(), "w", encoding="utf-8", closefd=False) as stdout:
                return write(stdout)
        path.parent.mkdir(parents=True, exist_ok=True)
        is_device = path.exists() and not path.is_file()
        with path.open("w", encoding="utf-8") if is_device else replacing(path.resolve()) as out:
            return write(out)
    except OSError as error:
        raise ValidationError(
            f"Cannot write {path}: {error.strerror}. Choose another --output."
        ) from None


def import_file(
    client: Client,
    path: Path,
    *,
    skip_duplicates: bool = False,
    dry_run: bool = False,
    progress: Progress = silently,
) -> Imported:
    """Bring in a file or a folder, in any format that we know."""
    name, records = detection.read(path)
    report, done = Imported(), 0
    notes: list[str] = []
    read: set[str] = set()
    operation = "preview_import" if dry_run else "import_records"
    sent: Future[Any] | None = None
    # The next batch is read while the service writes this one.
    with ThreadPoolExecutor(1) as sender:
        for batch in batches(records, notes):
            batch.skip_duplicates = skip_duplicates
            if dry_run:
                read.update(memory.id for memory in batch.records.memories)
                ends = (end for link in batch.records.links for end in link.ends)
                batch.assumed = [end for end in ends if end in read]
            arguments = batch.model_dump(mode="json")
            report.add(Imported(**sent.result() if sent else {}))
            progress(f"Importing {name}", done, None)
            sent, done = sender.submit(client.call, operation, arguments), done + batch.records.size
        report.add(Imported(**sent.result() if sent else {}))
    progress(f"Importing {name}", done, done)
    report.skipped[:0] = notes
    if not dry_run:
        finish_indexing(client, report.added_memories + report.updated_memories, progress)
    return report


def finish_indexing(client: Client, total: int, progress: Progress = silently) -> None:
    """Wait until the keyword index has taken in every memory."""
    while remaining := client.call("catch_up")["remaining"]:
        progress("Indexing", max(0, total - remaining), total)
    progress("Indexing", total, total)


def pages(client: Client, progress: Progress = silently) -> Iterator[Change]:
    """Read the memories that there are now. A link comes once both its memories have."""

    def page_after(last: str) -> Page:
        return Page(**client.call("export_page", {"after": last, "with_ids": not last}))

    done = 0
    for page in consistent(in_turn(page_after)):
        yield page.records
        done += len(page.records.memories)
        progress("Exporting", done, page.total)
