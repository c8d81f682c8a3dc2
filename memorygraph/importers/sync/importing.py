"""Brings what has been read from files into the store, a project at a time."""

from functools import cache
from pathlib import Path

from memorygraph.importers.reading import Item, Reading
from memorygraph.importers.sync import stored as stored_files
from memorygraph.importers.sync.planning import ImportPlan, Options
from memorygraph.models import fields
from memorygraph.models.sources import ImportReport
from memorygraph.operations.runtime.calls import StoreClient
from memorygraph.repository import checkouts
from memorygraph.repository.projects import Project


def by_project(
    store: StoreClient, reading: Reading, caller_root: str | None = None
) -> dict[Project, list[Item]]:
    """Group the items. A project whose files have all gone is among them too, with none.

    Documents belong to their whole repository, and a shared folder to the part that it lies in.
    """

    @cache
    def project_of(folder: str | None) -> Project:
        return store.project_of(folder) if folder else Project()

    groups: dict[Project, list[Item]] = {}
    for item in reading.items:
        project = project_of(item.memory.context and item.memory.context.project_path)
        if item.reader == "shared" and project and item.path.is_relative_to(project.root):
            project = project_of(str(item.path.parent))
        elif item.reader != "shared":
            project = project.whole
        groups.setdefault(project, []).append(item)
    for path in reading.paths:
        own = project_of(str(path if path.is_dir() else path.parent))
        outside = [] if checkouts.root_of(path) else [Project(), project_of(caller_root)]
        for project in (own.whole, own, *outside):
            groups.setdefault(project, [])
    return groups


def follow(
    store: StoreClient, reading: Reading, caller_root: str | None, options: Options
) -> ImportReport:
    """Import a reading, and remember its paths, so that they can be brought up to date."""
    report = ImportReport()
    for project, items in by_project(store, reading, caller_root).items():
        plan = planned(store, reading, items, project, options)
        if items and project:
            names = [_remembered(path, project) for path in reading.paths]
            plan.ledger.follow(names)
        if not options.dry_run:
            ledger = plan.ledger if plan.has_new_ledger else None
            stored_files.write(store, project, plan.change, ledger, options.progress)
        plan.report.without_project = 0 if project else plan.report.added_memories
        report.add(plan.report)
    report.skipped[:0] = dict.fromkeys(reading.notes)
    report.refused = refusals(reading)
    for reason, paths in reading.passed_over.items():
        report.passed_over[reason] = [_shown(path, reading.paths) for path in paths]
    return report


def refusals(reading: Reading) -> list[str]:
    return [f"Refused {path}: {reason}." for path, reason in reading.refused.items()]


def planned(
    store: StoreClient, reading: Reading, items: list[Item], project: Project, options: Options
) -> ImportPlan:
    stored = stored_files.read(store, project)
    new = [item for item in items if item.key not in stored.by_id]
    stored_files.look_up(
        store, stored, (key for item in new for key in (item.key, *item.former_ids))
    )
    plan = ImportPlan(reading, stored, project, fields.now())
    plan.compare(items, options)
    return plan


def _remembered(path: Path, project: Project) -> str:
    """Of a folder that holds several projects, each remembers only itself."""
    return project.name_of(project.root if project.root.is_relative_to(path) else path)


def _shown(path: Path, named: list[Path]) -> str:
    folder = next((folder for folder in named if folder in path.parents), path.parent)
    return path.relative_to(folder).as_posix()
