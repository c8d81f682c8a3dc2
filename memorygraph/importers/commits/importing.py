"""Brings a repository's commits into the store."""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from memorygraph.errors import ValidationError
from memorygraph.history.lessons import MAX_FILES, READER, Lesson
from memorygraph.history.people import People
from memorygraph.importers.commits.planning import CommitPlan, PlannedCommit
from memorygraph.importers.sync import stored as stored_files
from memorygraph.models import ledgers
from memorygraph.models.ledgers import PURGED
from memorygraph.models.records import Change, Memory, Relationship
from memorygraph.models.sources import NEW, HistoryReport, Line, ListCommits
from memorygraph.operations.runtime.calls import StoreClient, call
from memorygraph.operations.sources import has_commits, list_commits
from memorygraph.repository import checkouts, log
from memorygraph.repository.git import Git
from memorygraph.repository.projects import Project
from memorygraph.text.digests import digest

LATEST = 5000
MAX_TIPS = 20
# For up to this many commits, only the stored ones that they may repeat or name are read.
FEW = 20

# Told how many records have been written, and how many there are.
Progress = Callable[[int, int], None]
# In the daemon, capture and the start of a conversation may both import.
_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class CommitOptions:
    limit: int = LATEST
    since: datetime | None = None
    dry_run: bool = False
    restore_deleted: bool = False
    # Whether someone asked for this import. Then, if every commit was forgotten, it starts anew.
    is_requested: bool = True
    # Whether it brings the history up to the current commit, and so is followed from there on.
    is_whole: bool = True
    # Only the commits that come after these are read.
    after: Sequence[str] = ()
    # Only these commits are read.
    hashes: Sequence[str] = ()


def bring_in(
    store: StoreClient,
    folder: Path,
    options: CommitOptions,
    progress: Progress = lambda done, total: None,
) -> HistoryReport:
    """Import the commits of a folder's repository that are not stored yet."""
    project = store.project_of(str(folder.absolute())).whole
    if not checkouts.has_git(project.root):
        raise ValidationError(f"{folder} is not a folder in a Git repository. Name one that is.")
    with _one_at_a_time:
        return _bring_in(store, project, Git(project.root), options, progress)


def _bring_in(
    store: StoreClient, project: Project, git: Git, options: CommitOptions, progress: Progress
) -> HistoryReport:
    tip = git.head.commit
    commits = log.named(git, options.hashes) or log.latest(
        git, options.limit, options.since, options.after
    )
    report = HistoryReport(commits=len(commits), is_shallow=git.is_shallow)
    if not commits:
        return report
    lessons = [Lesson(commit) for commit in commits]
    earlier = _named_earlier(git, lessons, options)
    is_small = not options.is_requested and not earlier and len(commits) <= FEW
    asked = ListCommits(projects=project.names, keys=_names_in(lessons) if is_small else [])
    stored = call(store, list_commits, asked).commits
    is_first = not stored and not has_commits(store, project)
    history = CommitPlan(lessons, stored, project.name, earlier)
    left_out = Counter(entry.left_out for entry in history.entries.values() if entry.left_out)
    report.left_out = dict((left_out + Counter(repeats=history.repeats)).most_common())

    # The ledger names what was imported before, so what it has and the store lacks was deleted.
    keys = (entry.key for entry in history.entries.values())
    parts = sorted(set(map(ledgers.part_of, keys))) if is_small else ledgers.ALL_PARTS
    ledger = stored_files.ledger_of(store, project, "commit", parts)
    before = ledger.model_copy(deep=True)
    if options.is_requested and is_first:
        ledger.digests = {key: mark for key, mark in ledger.digests.items() if mark == PURGED}
    kept = [entry for entry in history.entries.values() if not entry.left_out]
    deleted = {entry.id for entry in kept if not entry.stored and entry.key in ledger.digests}
    if options.restore_deleted:
        deleted.clear()
    report.deleted = len(deleted)
    kept = [entry for entry in kept if entry.id not in deleted]

    change = Change(memories=_memories(store, project, git, kept, report))
    if options.after:
        change.memories += _renamed(store, project, commits, {entry.id for entry in kept})
    # A stored memory that the ledger lacks is a teammate's, or from an import that was cut short.
    new = {entry.id for entry in kept if not entry.stored or entry.key not in ledger.digests}
    links = [link for entry in kept for link in entry.links if deleted.isdisjoint(link.ends)]
    change.links = _missing(store, [link for link in links if not new.isdisjoint(link.ends)])
    report.added_relationships = len(change.links)
    report.unchanged_relationships = len(links) - len(change.links)

    if options.is_whole:
        ledger.tips = [*(old for old in ledger.tips if old != tip), tip][-MAX_TIPS:]
        ledger.is_only_captured = False
    elif kept and is_first:
        ledger.is_only_captured = True
    ledger.digests |= {entry.key: "" for entry in kept}
    if (change.size or ledger != before) and not options.dry_run:
        stored_files.write(
            store,
            project,
            change,
            ledger,
            lambda done: progress(done, change.size),
            "commit",
            parts,
            is_requested=options.is_requested,
        )
    return report


def _names_in(lessons: list[Lesson]) -> list[str]:
    """What a stored commit has in its source if it is one of these, or if they refer to it."""
    names = {name for each in lessons for name in (each.commit.key, each.commit.change_key)}
    names |= {ref.hash.lower() for each in lessons for ref in each.references if ref.hash}
    return sorted(names)


def _named_earlier(git: Git, lessons: list[Lesson], options: CommitOptions) -> list[log.GitCommit]:
    """The commits before those that were read, if one may be named by its subject or number."""
    references = (reference for lesson in lessons for reference in lesson.references)
    if options.is_requested or not any(each.subject or each.number for each in references):
        return []
    return log.messages(git, LATEST)


def _renamed(
    store: StoreClient, project: Project, commits: list[log.GitCommit], done: set[str]
) -> list[Memory]:
    """Give earlier memories their files' new names. The old stay, for branches that have those."""
    renames = [pair for commit in commits for pair in commit.renames.items()]
    if not renames:
        return []
    asked = ListCommits(projects=project.names, files=[old for old, _ in renames])
    ids = [each.id for each in call(store, list_commits, asked).commits if each.id not in done]
    current = stored_files.with_ids(store, ids)
    changed = []
    for memory in current.memories.values():
        assert memory.context and memory.source
        files = memory.context.files_involved
        was_edited = digest(files) != memory.source.field_digests.get("files")
        count = len(files)
        for old, new in renames:
            if old in files and new not in files and len(files) < MAX_FILES:
                files.append(new)
        if len(files) > count and not was_edited:
            memory.source.field_digests["files"] = digest(files)
            changed.append(memory)
    return changed


def _memories(
    store: StoreClient,
    project: Project,
    git: Git,
    entries: list[PlannedCommit],
    report: HistoryReport,
) -> list[Memory]:
    """The memories to add or to bring up to date."""
    due = [entry for entry in entries if not _is_up_to_date(entry)]
    report.unchanged_memories = len(entries) - len(due)
    if not due:
        return []
    current = stored_files.with_ids(store, (entry.id for entry in due if entry.stored))
    people = People(log.authors(git), (entry.lesson.commit.message for entry in entries))
    branch, unmerged = git.head.branch or None, log.only_on_this_branch(git)
    memories = []
    for entry in due:
        memory = entry.lesson.memory(people)
        assert memory.context and memory.source
        memory.source.key = entry.key
        memory.id, memory.project, memory.version = entry.id, project.name, NEW
        memory.context.project_path = project.folder
        memory.context.git_branch = branch if memory.commit in unmerged else None
        if before := current.by_id.get(entry.id):
            if _is_a_copy(before, memory):
                report.unchanged_memories += 1
                continue
            memory = _updated(before, memory)
            report.updated_memories += 1
        else:
            report.added_memories += 1
        memories.append(memory)
        short_hash = entry.lesson.commit.hash[:8]
        report.read.append(Line.of(memory, short_hash, "updated" if before else "added"))
    return memories


def _missing(store: StoreClient, links: list[Relationship]) -> list[Relationship]:
    current = stored_files.with_ids(store, (link.from_memory_id for link in links))
    known = {(link.type, link.ends) for leaving in current.leaving.values() for link in leaving}
    return [link for link in links if (link.type, link.ends) not in known]


def _is_up_to_date(entry: PlannedCommit) -> bool:
    commit, stored = entry.lesson.commit, entry.stored
    if not stored or stored.source.reader != READER:
        return False
    files = digest(commit.files[:MAX_FILES])
    return stored.source.name == commit.hash and stored.source.field_digests.get("files") == files


def _is_a_copy(stored: Memory, read: Memory) -> bool:
    """A backport does not take the place of the main branch's commit."""
    assert read.context
    is_on_main = stored.context and not stored.context.git_branch
    return bool(is_on_main and read.context.git_branch and stored.commit != read.commit)


def _updated(stored: Memory, read: Memory) -> Memory:
    """Follow a new hash, renamed files and a new message, but keep a text that was edited here."""
    memory = stored.model_copy(deep=True, update={"source": read.source})
    if not stored.source or not read.source or not memory.context or not read.context:
        return memory
    last_read = stored.source.field_digests
    if digest(memory.context.files_involved) == last_read.get("files"):
        memory.context.files_involved = read.context.files_involved
    if digest([stored.title, stored.content]) == last_read.get("text"):
        memory.title, memory.content = read.title, read.content
    if stored.version == 1:
        memory.type, memory.tags, memory.importance = read.type, read.tags, read.importance
    elif stored.source.reader != READER:
        memory.tags = list(dict.fromkeys([*stored.tags, *read.tags]))
    # What has reached the main branch stays there, wherever else it is copied.
    if memory.context.git_branch:
        memory.context.git_branch = read.context.git_branch
    memory.context.git_commit = read.context.git_commit
    return memory
