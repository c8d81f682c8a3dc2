"""What a conversation needs of imported files: to be up to date, and not to be repeated."""

import logging
import threading
from contextlib import suppress
from pathlib import Path

from memorygraph.agents import clients
from memorygraph.disk import make_private_dir, replacing
from memorygraph.errors import ValidationError
from memorygraph.formats.documents import Document
from memorygraph.hooks import conversation
from memorygraph.importers import detection
from memorygraph.importers.readers import instructions
from memorygraph.importers.reading import Reading
from memorygraph.importers.sync import digests, importing, stored
from memorygraph.importers.sync.planning import Options
from memorygraph.models.ledgers import Ledger
from memorygraph.models.records import Memory
from memorygraph.models.sources import ImportReport
from memorygraph.operations.runtime.calls import StoreClient
from memorygraph.operations.runtime.window import Window
from memorygraph.replies import wording
from memorygraph.repository.git import Git
from memorygraph.repository.projects import Project
from memorygraph.secrets.redaction import redacted
from memorygraph.text.digests import digest

MAX_WARNINGS = 3


# Of each tool, the files at a project's root that may include or copy another tool's.
_ROOT_FILES = {
    "claude": ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
    "agents": ("AGENTS.md",),
    "gemini": ("GEMINI.md",),
    "copilot": (".github/copilot-instructions.md",),
}
_FOLLOW_INCLUDES = ("claude", "gemini")

# Several conversations may start at once.
_one_at_a_time = threading.Lock()


log = logging.getLogger(__name__)


def refresh_later(window: Window) -> None:
    """Bring the project's imported files up to date, in the background."""

    def work() -> None:
        try:
            report = ImportReport()
            for project in dict.fromkeys([window.project.whole, window.project]):
                report.add(refresh(window.unhurried(), project))
            _keep_warnings(window, report)
        except Exception:
            log.exception("The imported files of %s could not be read again", window.folder)

    if window.project and window.project.root.is_dir():
        threading.Thread(target=work, name="refresh", daemon=True).start()


def refresh(store: StoreClient, project: Project) -> ImportReport:
    """Import again whatever was imported into a project, if any of it has changed."""
    with _one_at_a_time:
        ledger = stored.ledger_of(store, project)
        paths = [project.path_of(name) for name in ledger.paths]
        fingerprints = _fingerprints(project, ledger)
        if not paths or ledger.fingerprint in fingerprints:
            return ImportReport()
        reading = detection.read_all(paths, project.folder).reading
        items = importing.by_project(store, reading).get(project, [])
        plan = importing.planned(store, reading, items, project, Options(is_asked=False))
        plan.ledger.included = sorted(map(project.name_of, reading.included))
        if plan.ledger.included != ledger.included:
            fingerprints = _fingerprints(project, plan.ledger)
        of_files, with_commit = fingerprints
        # What a checkout lacks may turn out to be deleted after its next pull.
        plan.ledger.fingerprint = with_commit if plan.behind else of_files
        stored.write(store, project, plan.change, plan.ledger, lambda _: None, is_requested=False)
    plan.report.refused = importing.refusals(reading)
    return plan.report


def take_warnings(window: Window) -> str:
    """Give the kept warnings, once."""
    file = _warnings_file(window)
    try:
        text = file.read_text(encoding="utf-8")
        file.unlink()
    except FileNotFoundError:
        return ""
    return text.strip()


def is_already_loaded(client: str, project: Project, memory: Memory) -> bool:
    """Tell whether a client has a memory's text anyway, from the instruction files that it loads.

    A memory that was edited here says more than its file.
    """
    source, tools = memory.source, clients.named(client).loads
    if not source or source.reader != "instruction":
        return False
    if source.field_digests["content"] != digests.of_fields(memory, project)["content"]:
        return False
    path = project.path_of(source.name)
    if instructions.tool_of(path) in tools and path.is_file():
        return True
    for tool in tools:
        for name in _ROOT_FILES.get(tool, ()):
            if memory.content in _texts(project.path_of(name), tool in _FOLLOW_INCLUDES):
                return True
    return False


def _keep_warnings(window: Window, report: ImportReport) -> None:
    """Keep what a refresh has to tell a person, since nobody sees it run."""
    if warnings := [*report.conflicts, *report.refused][:MAX_WARNINGS]:
        file = _warnings_file(window)
        make_private_dir(file.parent)
        with replacing(file) as out:
            for warning in warnings:
                out.write(f"MemoryGraph, for the user: {wording.line(redacted(warning), 400)}\n")


def _warnings_file(window: Window) -> Path:
    return conversation.folder(window.settings.home) / f"import-{digest(window.project.folder)}.txt"


def _texts(file: Path, with_includes: bool) -> set[str]:
    try:
        documents = [Document.read(file)]
    except (OSError, ValidationError):
        return set()
    if with_includes:
        documents = list(instructions.with_includes(documents, Reading([])))
    return {part.text for document in documents for part in instructions.sections(document)}


def _fingerprints(project: Project, ledger: Ledger) -> tuple[str, str]:
    """A digest of the followed files' sizes and times, and one of those with the current commit."""
    paths, facts = [project.path_of(name) for name in ledger.paths], []
    for file in sorted({*detection.files_under(paths), *map(project.path_of, ledger.included)}):
        with suppress(OSError):
            status = file.stat()
            facts.append((str(file), status.st_size, status.st_mtime_ns))
    of_files = digest([[str(path) for path in paths], facts])
    return of_files, digest([of_files, Git(project.root).head])
