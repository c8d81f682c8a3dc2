"""Exports a store to files and imports files into it, a batch at a time."""

import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

from memorygraph.disk import replacing
from memorygraph.errors import ValidationError
from memorygraph.formats import cypher_script, json_format, markdown
from memorygraph.formats.records import Record, batches
from memorygraph.importers import detection
from memorygraph.importers.commits import importing as history
from memorygraph.importers.readers import shared_files
from memorygraph.importers.reading import Reading
from memorygraph.importers.sync import exporting, importing
from memorygraph.importers.sync.planning import Options
from memorygraph.models.commands import ExportPage, ImportRecords
from memorygraph.models.pages import Page, consistent, in_turn
from memorygraph.models.records import Change, Memory, Relationship
from memorygraph.models.requests import Nothing
from memorygraph.models.results import Imported
from memorygraph.models.sources import ExportReport, HistoryReport, ImportReport, Line
from memorygraph.operations.bulk import catch_up, export_page
from memorygraph.operations.importing import import_records, preview_import
from memorygraph.operations.runtime.calls import StoreClient, call
from memorygraph.repository import checkouts, projects
from memorygraph.repository.projects import Project
from memorygraph.secrets.redaction import Redactor

# Told the name of a phase, how much of it is done, and how much there is, if that is known.
Progress = Callable[[str, int, int | None], None]


def silently(phase: str, done: int, total: int | None) -> None:
    """Report progress to nobody."""


def export(
    store: StoreClient,
    path: Path,
    form: str,
    progress: Progress = silently,
    dialect: str = "neo4j",
    project_path: str | None = None,
) -> tuple[int, int]:
    """Write `json`, `cypher` or `markdown`, and give the numbers of memories and of links."""
    settings = store.settings
    if path.resolve() in (settings.location.path, settings.sqlite_path):
        raise ValidationError(f"{path} is the store itself. Choose another --output.")
    if shared_files.is_inside(path.resolve()) and project_path is None:
        raise ValidationError(
            f"{path} is shared with a team, and would get every project's memories. Pass --project."
        )
    content = pages(store, progress)
    if project_path is not None:
        content = _of_project(content, store.project_of(project_path))

    def write(out: TextIO) -> tuple[int, int]:
        if form == "cypher":
            return cypher_script.write(content, out, dialect)
        return json_format.write(content, out, settings.backend)

    with _writing(path):
        if form == "markdown":
            return markdown.write(content, path)
        if str(path) == "-":
            with open(sys.stdout.fileno(), "w", encoding="utf-8", closefd=False) as stdout:
                return write(stdout)
        path.parent.mkdir(parents=True, exist_ok=True)
        is_device = path.exists() and not path.is_file()
        with path.open("w", encoding="utf-8") if is_device else replacing(path.resolve()) as out:
            return write(out)


def share(store: StoreClient, folder: Path, project_path: str) -> ExportReport:
    """Bring the folder that a team commits up to date with a project's memories."""
    if not Path(project_path).is_dir():
        raise ValidationError(
            f"There is no folder {project_path}. Give the project's as --project."
        )
    checkouts.check_inside(folder.absolute())
    with _writing(folder):
        return exporting.export(store, store.project_of(project_path), folder.resolve())


def import_file(
    store: StoreClient,
    path: Path,
    *,
    skip_duplicates: bool = False,
    dry_run: bool = False,
    restore_deleted: bool = False,
    is_backup: bool = False,
    progress: Progress = silently,
) -> ImportReport:
    """Bring in a file or a folder, in any format that we know."""
    own_root = projects.working_in(str(Path.cwd())).folder or None
    records, reading = detection.read(path, own_root, is_backup=is_backup)
    options = Options(
        dry_run, skip_duplicates, restore_deleted, lambda done: progress("Importing", done, None)
    )
    report = _copy(store, records, path.name, options)
    if path.is_dir() or reading != Reading(reading.paths, backups=reading.backups):
        report.add(importing.follow(store, reading, own_root, options))
    if path.is_dir() and report == ImportReport() and not shared_files.is_inside(path.resolve()):
        raise ValidationError(
            f"{path} has no Markdown files. Name the file to import or, for your clients' "
            "transcripts, run `memorygraph import --conversations` in their project."
        )
    progress("Importing", len(report.read), len(report.read))
    if not dry_run:
        finish_indexing(store, report.added_memories + report.updated_memories, progress)
    return report


def import_history(
    store: StoreClient, folder: Path, options: history.CommitOptions, progress: Progress = silently
) -> HistoryReport:
    """Bring in the commits of a folder's repository."""
    report = history.bring_in(store, folder, options, partial(progress, "Importing"))
    if report.read and not options.dry_run:
        finish_indexing(store, len(report.read), progress)
    return report


def finish_indexing(store: StoreClient, total: int, progress: Progress = silently) -> None:
    """Wait until the keyword index has taken in every memory."""
    while remaining := call(store, catch_up, Nothing()).remaining:
        progress("Indexing", max(0, total - remaining), total)
    progress("Indexing", total, total)


def pages(store: StoreClient, progress: Progress = silently) -> Iterator[Change]:
    """Read the memories that there are now. A link comes once both its memories have."""

    def page_after(last: str) -> Page:
        return call(store, export_page, ExportPage(after=last, with_ids=not last))

    done = 0
    for page in consistent(in_turn(page_after)):
        yield page.records
        done += len(page.records.memories)
        progress("Exporting", done, page.total)


def _copy(
    store: StoreClient, records: Iterable[Record], file: str, options: Options
) -> ImportReport:
    """Import a store's export, whose records replace those with the same id."""
    report, done = ImportReport(), 0
    notes: list[str] = []
    read: set[str] = set()
    sent: Future[Imported] | None = None

    def send(batch: ImportRecords) -> Imported:
        if options.dry_run:
            return call(store, preview_import, batch)
        return call(store, import_records, batch)

    # The next batch is read while the service writes this one.
    with ThreadPoolExecutor(1) as sender:
        for batch in batches(records, notes):
            batch.skip_duplicates = options.skip_duplicates
            if options.dry_run:
                read.update(memory.id for memory in batch.records.memories)
                ends = (end for link in batch.records.links for end in link.ends)
                batch.assumed = [end for end in ends if end in read]
            report.read += [Line.of(memory, file, "read") for memory in batch.records.memories]
            report.add(sent.result() if sent else Imported())
            options.progress(done)
            sent, done = sender.submit(send, batch), done + batch.records.size
        report.add(sent.result() if sent else Imported())
    report.skipped[:0] = notes
    return report


def _of_project(content: Iterable[Change], project: Project) -> Iterator[Change]:
    """Keep what a project's team may have. The links come last, once both ends are known."""
    kept: set[str] = set()
    links: list[Relationship] = []
    redactor = Redactor()

    def is_for_team(memory: Memory) -> bool:
        return project.holds(memory) and not exporting.is_personal(memory)

    for page in content:
        memories = list(filter(is_for_team, page.memories))
        kept.update(memory.id for memory in memories)
        links += page.links
        versions = [v for v in page.versions if v.memory.id in kept and is_for_team(v.memory)]
        yield redactor.model(Change(memories=memories, versions=versions))
    yield redactor.model(Change(links=[link for link in links if kept.issuperset(link.ends)]))


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ValidationError(
            f"Cannot write {path}: {error.strerror}. Choose another --output."
        ) from None
