"""Keeps a project's memories in a folder that a team commits."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from memorygraph import upgrade
from memorygraph.disk import replacing
from memorygraph.errors import AccessError, ValidationError
from memorygraph.formats import markdown
from memorygraph.importers import detection
from memorygraph.importers.readers import shared_files
from memorygraph.importers.reading import DOCUMENTS, Item
from memorygraph.importers.sync import digests
from memorygraph.importers.sync import stored as stored_files
from memorygraph.importers.sync.tracking import Tracker
from memorygraph.models import fields, limits
from memorygraph.models.records import Change, Memory, MemoryContext, Relationship, Source
from memorygraph.models.requests import Nothing
from memorygraph.models.sources import ExportReport
from memorygraph.operations.projects import list_projects
from memorygraph.operations.runtime.calls import StoreClient, call
from memorygraph.repository import checkouts
from memorygraph.repository.branches import Branches
from memorygraph.repository.git import Git
from memorygraph.repository.projects import Project, is_absolute, is_part_of
from memorygraph.secrets.redaction import MARK, Redactor
from memorygraph.text.digests import key_of

REMOVED = "removed from their files"
UNMERGED = "stored on a branch that is not merged into this one"


def is_personal(memory: Memory) -> bool:
    """Release 1.1.0 only tagged what Claude Code had noted about the person."""
    source = memory.source
    is_note = bool(source and source.reader == "note" and is_absolute(source.name))
    return memory.is_personal or (is_note and "user" in memory.tags)


def export(store: StoreClient, project: Project, folder: Path) -> ExportReport:
    """Write what has changed here, and touch no file that has changed there."""
    _check(store, project, folder)
    is_new = not (folder / shared_files.MARKER).is_file()
    stored = stored_files.read(store, project, everything=True)
    folder.mkdir(parents=True, exist_ok=True)
    if is_new:
        _write(folder / shared_files.MARKER, shared_files.MARKER_TEXT)
    writer = _Folder(
        folder, project, stored, is_new, Branches(Git(project.root), store.settings.home)
    )
    writer.update()
    for each in call(store, list_projects, Nothing()).projects:
        if each.memories and is_part_of(each.name, project.names):
            reason = f"of the part {each.name}, which you export in its own folder"
            writer.report.left_out[reason] = each.memories
    writer.ledger.follow([project.name_of(folder)])
    ledger = writer.ledger if writer.ledger != stored.ledger else None
    # Someone who may only read still gets the files.
    with suppress(AccessError):
        stored_files.write(store, project, writer.change, ledger, lambda _: None)
    return writer.report


def _check(store: StoreClient, project: Project, folder: Path) -> None:
    repository = checkouts.root_of(folder)
    nearest = next(each for each in (folder, *folder.parents) if each.is_dir())
    if project.root.is_relative_to(folder):
        problem = "holds the whole project, and every document in it would become a memory"
    elif repository == project.root and (own := store.project_of(str(nearest))) != project:
        problem = f"lies in the project {own.name}, whose memories these would become"
    elif repository and str(repository) not in (project.folder, *project.names):
        problem = f"lies in the repository {repository}, whose memories these would become"
    elif not shared_files.is_inside(folder) and any(markdown.documents_in(folder)):
        problem = "holds an export of a whole store"
    else:
        return
    raise ValidationError(f"{folder} {problem}. Choose a new folder in the project as --output.")


def _reason_to_leave_out(memory: Memory, branches: Branches) -> str | None:
    source = memory.source
    if is_personal(memory):
        return "private, or about you"
    if source and source.kind != "file":
        return "captured from commits or conversations"
    if (source and source.reader in DOCUMENTS) or upgrade.is_from_a_document(memory):
        return "imported from documents, which your team can import too"
    if source and source.gone_at and memory.is_retired(fields.now()):
        return REMOVED
    try:
        limits.check_memory(memory)
    except ValidationError:
        return "too long"
    return UNMERGED if branches.unmerged(memory) else None


class _Folder:
    """One export: the files as they are, and the memories that they should hold."""

    def __init__(
        self,
        folder: Path,
        project: Project,
        stored: stored_files.Stored,
        is_new: bool,
        branches: Branches,
    ) -> None:
        self._folder, self._project, self._stored, self._is_new = folder, project, stored, is_new
        self._tracker = Tracker(stored.ledger, project, [folder])
        self.ledger = self._tracker.ledger
        self.change, self.report = Change(), ExportReport()
        reading = detection.read_all([folder], project.folder).reading
        self._refused = reading.refused
        self._files = {item.key: item for item in reading.items if item.reader == "shared"}
        self._reasons = {m.id: _reason_to_leave_out(m, branches) for m in stored.memories.values()}
        self._keys = _keys(stored.memories.values())
        # The keys of all that has been here, also of what has been deleted since.
        self._known = {slot.partition(":")[2] for slot in stored.ledger.items}
        self._known |= {*self._keys.values()}

    def update(self) -> None:
        shared = [m for m in self._stored.memories.values() if not self._reasons[m.id]]
        for memory in shared:
            self._export(memory, self._files.pop(self._keys[memory.id], None))
        reasons = {self._keys[key]: reason for key, reason in self._reasons.items()}
        for file in self._files.values():
            self._remove(file, reasons.get(file.key))
        self.report.memories = len(shared)
        self.report.left_out = Counter(filter(None, self._reasons.values()))
        self.report.refused = [f"Left {path}: {why}." for path, why in self._refused.items()]

    def _export(self, memory: Memory, file: Item | None) -> None:
        wanted = self._item(memory, file)
        self.report.relationships += len(wanted.links)
        if wanted.path in self._refused:
            return
        source = digests.source_of(wanted, self._project)
        on_disk = digests.source_of(file, self._project) if file else None
        is_current = bool(on_disk and on_disk.digest == source.digest)
        if not is_current and not self._may_write(memory, wanted.path, source, on_disk):
            self.report.not_imported.append(source.name)
            return
        if file and is_current and not _has_secret(file):
            self._tracker.note_read(source)
        else:
            source = self._write(wanted)
        if memory.source != source and not self._follows_another_folder(memory):
            self.change.memories.append(memory.model_copy(update={"source": source}))

    def _may_write(
        self, memory: Memory, path: Path, source: Source, on_disk: Source | None
    ) -> bool:
        """A file that was changed or removed since it was last read waits for an import."""
        tracker = self._tracker
        if not on_disk:
            is_own = bool(memory.context and memory.context.git_branch)
            may_write = tracker.may_write_missing(source, is_own=is_own, is_new_folder=self._is_new)
            return may_write and not path.exists()
        standing = tracker.standing(on_disk)
        if standing == "behind":
            # What is committed already comes by a pull or a merge, which a copy would obstruct.
            return tracker.standing(source) != "same" or not tracker.is_on_its_way(source)
        return standing == "same"

    def _write(self, item: Item) -> Source:
        item.is_dated = True
        # A name that was made from a title with a secret in it has that secret too.
        name = shared_files.file_name(item.memory)
        is_generated = item.path.name.endswith(name.rpartition("-")[2])
        if MARK in item.memory.title and is_generated and "redacted" not in item.path.name:
            self._withdraw(item)
            item.path = item.path.with_name(name)
        _write(item.path, shared_files.text_of(item.memory, item.links))
        source = digests.source_of(item, self._project)
        self._tracker.note_read(source, is_exported=True)
        self.report.written.append(source.name)
        return source

    def _remove(self, file: Item, reason: str | None) -> None:
        """Deal with a file whose memory is deleted, or is left out for a reason."""
        source = digests.source_of(file, self._project)
        # What another branch has done to a memory leaves this branch's file alone.
        if reason == REMOVED or (reason == UNMERGED and self._tracker.is_committed(source)):
            return
        if self._tracker.has_seen(source):
            self._withdraw(file)
        else:
            self.report.not_imported.append(source.name)

    def _withdraw(self, file: Item) -> None:
        """The ledger keeps its digests, so that the file brings nothing back from a branch."""
        if file.path.exists():
            source = digests.source_of(file, self._project)
            file.path.unlink()
            self._tracker.note_withdrawn(source)
            self.report.removed.append(source.name)

    def _follows_another_folder(self, memory: Memory) -> bool:
        if not memory.source or memory.source.reader != "shared":
            return False
        path = self._project.path_of(memory.source.name)
        return not path.is_relative_to(self._folder) and path.exists()

    def _item(self, memory: Memory, file: Item | None) -> Item:
        """The memory as its file should have it."""
        values = digests.values(memory, self._project)
        context = MemoryContext(**{name: values.pop(name) for name in digests.CONTEXT_FIELDS})
        portable = Memory(id=self._keys[memory.id], context=context, **values)
        portable.summary = portable.summary or None
        path = file.path if file else self._new_path(memory, portable)
        links = self._links(memory, file)
        return Item(portable, path, "shared", is_dated=not file or file.is_dated, links=links)

    def _new_path(self, memory: Memory, portable: Memory) -> Path:
        if memory.source and memory.source.reader == "shared" and memory.source.key == portable.id:
            before = self._project.path_of(memory.source.name).resolve()
            if before.is_relative_to(self._folder) and before.suffix == ".md":
                return before
        return self._folder / shared_files.file_name(portable)

    def _links(self, memory: Memory, file: Item | None) -> list[Relationship]:
        """The latest period of each link that leads to something that the team has."""
        links = {}
        # A link to what has not been imported here is a teammate's, and stays.
        for link in file.links if file else ():
            if link.to_memory_id not in self._known:
                links[digests.signature(link, link.to_memory_id, memory, self._project)] = link
        stored = self._stored.leaving.get(memory.id, [])
        for link in sorted(
            stored, key=lambda k: (not k.properties.valid_until, k.properties.valid_from)
        ):
            target = self._stored.memories.get(link.to_memory_id)
            if target and (not self._reasons[target.id] or _is_in_a_document(target)):
                key = self._keys[target.id]
                portable = link.model_copy(deep=True, update={"to_memory_id": key})
                context = digests.link_context(link, memory, self._project)
                portable.properties.context = context or None
                links[digests.signature(link, key, memory, self._project)] = portable
        return [links[name] for name in sorted(links)]


def _keys(memories: Iterable[Memory]) -> dict[str, str]:
    """By id, what files call each memory.

    A file that claimed the id of a memory which it may not change has become a memory of its own,
    and keeps that key.
    """
    keys: dict[str, str] = {}
    taken = set()
    for memory in sorted(memories, key=lambda memory: digests.key_of(memory) == memory.id):
        key = digests.key_of(memory)
        keys[memory.id] = key_of("again", memory.id) if key in taken else key
        taken.add(key)
    return keys


def _has_secret(file: Item) -> bool:
    redactor = Redactor()
    redactor.model(Change(memories=[file.memory], links=file.links))
    return bool(redactor.kinds)


def _is_in_a_document(memory: Memory) -> bool:
    source = memory.source
    if not source or source.gone_at or is_personal(memory):
        return False
    return source.reader in DOCUMENTS and not is_absolute(source.name)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, mode=0o644) as out:
        out.write(text)
