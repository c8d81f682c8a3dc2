"""Exports a store to files and imports files into it, a batch at a time."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from memorygraph.client.client import Client
from memorygraph.errors import ValidationError
from memorygraph.models.records import Change
from memorygraph.models.results import Imported, Page
from memorygraph.transfer import json_format, markdown, original_sqlite
from memorygraph.transfer.records import Record, batches

# Told the name of a phase, how much of it is done, and how much there is, if that is known.
Progress = Callable[[str, int, int | None], None]


def silently(phase: str, done: int, total: int | None) -> None:
    """Report progress to nobody."""


def export(client: Client, path: Path, form: str, progress: Progress = silently) -> tuple[int, int]:
    """Write `json` or `markdown`, and give the numbers of memories and of links."""
    settings = client.settings
    if path.resolve() in (settings.db_path, settings.sqlite_path):
        raise ValidationError(f"{path} is the store itself. Choose another --output.")
    pages = _pages(client, progress)
    try:
        if form == "markdown":
            return markdown.write(pages, path)
        if str(path) == "-":
            return json_format.write(pages, sys.stdout, settings.backend)
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not path.is_file():
            with path.open("w", encoding="utf-8") as device:
                return json_format.write(pages, device, settings.backend)
        return _write_whole(pages, path.resolve(), settings.backend)
    except OSError as error:
        raise ValidationError(
            f"Cannot write {path}: {error.strerror}. Choose another --output."
        ) from None


def import_file(
    client: Client, path: Path, *, skip_duplicates: bool = False, progress: Progress = silently
) -> Imported:
    """Bring in a JSON export, or a SQLite store of memorygraphMCP."""
    total: int | None = None
    records: Iterable[Record]
    try:
        with path.open("rb") as file:
            is_sqlite = file.read(len(original_sqlite.SIGNATURE)) == original_sqlite.SIGNATURE
        total, records = (None, original_sqlite.read(path)) if is_sqlite else json_format.read(path)
    except OSError as error:
        raise ValidationError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    report, done = Imported(), 0
    notes: list[str] = []
    for batch in batches(records, notes):
        batch.skip_duplicates = skip_duplicates
        report.add(Imported(**client.call("import_records", batch.model_dump(mode="json"))))
        done += len(batch.records.memories) + len(batch.records.links)
        progress("Importing", done, total)
    report.skipped[:0] = notes
    finish_indexing(client, report.added_memories + report.updated_memories, progress)
    return report


def finish_indexing(client: Client, total: int, progress: Progress = silently) -> None:
    """Wait until the keyword index has taken in every memory."""
    while remaining := client.call("catch_up")["remaining"]:
        progress("Indexing", max(0, total - remaining), total)
    progress("Indexing", total, total)


def _pages(client: Client, progress: Progress) -> Iterator[Change]:
    after, done = "", 0
    while (page := Page(**client.call("export_page", {"after": after}))).records.memories:
        yield page.records
        after, done = page.records.memories[-1].id, done + len(page.records.memories)
        progress("Exporting", done, page.total)


def _write_whole(pages: Iterable[Change], path: Path, backend: str) -> tuple[int, int]:
    """Replace a file only with a complete one, which its owner alone can read."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.touch(mode=0o600)
        with draft.open("w", encoding="utf-8") as out:
            counts = json_format.write(pages, out, backend)
            out.flush()
            os.fsync(out.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return counts
