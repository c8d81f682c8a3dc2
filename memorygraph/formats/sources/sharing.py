"""Keeps a project's memories in a folder that a team commits."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

from memorygraph.disk import replacing
from memorygraph.errors import AccessError, ValidationError
from memorygraph.formats import detection, git, markdown, shared_files
from memorygraph.formats.reading import DOCUMENTS, Item
from memorygraph.formats.sources import comparing, digests
from memorygraph.formats.sources import stored as store
from memorygraph.formats.sources.places import Place
from memorygraph.models import fields
from memorygraph.models.records import Change, Memory, MemoryContext, Relationship, Source
from memorygraph.models.sources import ExportReport


def is_personal(memory: Memory) -> bool:
    return memory.scope == "user" or bool(memory.context and memory.context.visibility == "private")


def export(call: store.Call, place: Place, folder: Path) -> ExportReport:
    """Write what has changed here, and touch no file that has changed there."""
    _check(place, folder)
    is_new = not (folder / shared_files.MARKER).is_file()
    stored = store.read(call, place, everything=True)
    folder.mkdir(parents=True, exist_ok=True)
    if is_new:
        _write(folder / shared_files.MARKER, shared_files.MARKER_TEXT)
    writer = _Folder(folder, place, stored, is_new)
    writer.update()
    writer.ledger.paths[place.name_of(folder)] = place.names[-1]
    ledger = writer.ledger if writer.ledger != stored.ledger else None
    # Someone who may only read still gets the files.
    with suppress(AccessError):
        store.write(call, place, writer.change, ledger, lambda _: None)
    return writer.report


def _check(place: Place, folder: Path) -> None:
    repository = git.repository_of(folder)
    if place.root and place.root.is_relative_to(folder):
        problem = "holds the whole project, and every document in it would become a memory"
    elif repository and str(repository) not in place.names:
        problem = f"lies in the repository {repository}, whose memories these would become"
    elif not shared_files.is_inside(folder) and any(markdown.documents_in(folder)):
        problem = "holds an export of a whole store"
    else:
        return
    raise ValidationError(f"{folder} {problem}. Choose a new folder in the project as --output.")


def _reason_to_leave_out(memory: Memory) -> str | None:
    source = memory.source
    if is_personal(memory):
        return "private, or about you"
    if source and source.kind != "file":
        return "captured from commits or conversations"
    if (source and source.reader in DOCUMENTS) or _is_an_earlier_import(memory):
        return "imported from documents, which your team can import too"
    if source and source.gone_at and comparing.is_retired(memory, fields.now()):
        return "removed from their files"
    if len(memory.content) > fields.MAX_CONTENT or len(memory.title) > fields.MAX_TITLE:
        return "too long"
    return None


class _Folder:
    """One export: the files as they are, and the memories that they should hold."""

    def __init__(self, folder: Path, place: Place, stored: store.Stored, is_new: bool) -> None:
        self._folder, self._place, self._stored, self._is_new = folder, place, stored, is_new
        self.ledger = stored.ledger.model_copy(deep=True)
        self.change, self.report = Change(), ExportReport()
        reading = detection.read_all([folder], place.names[-1]).reading
        self._refused = reading.refused
        self._files = {item.key: item for item in reading.items if item.reader == "shared"}
        self._reasons = {m.id: _reason_to_leave_out(m) for m in stored.memories.values()}
        # The keys of all that has been here, also of what has been deleted since.
        self._known = {slot.rpartition("\n")[2] for slot in stored.ledger.digests}
        self._known |= {digests.key_of(memory) for memory in stored.memories.values()}

    def update(self) -> None:
        shared = [m for m in self._stored.memories.values() if not self._reasons[m.id]]
        for memory in shared:
            self._export(memory, self._files.pop(digests.key_of(memory), None))
        for file in self._files.values():
            self._remove(file)
        self.report.memories = len(shared)
        self.report.left_out = Counter(filter(None, self._reasons.values()))
        self.report.refused = [f"Left {path}: {why}." for path, why in self._refused.items()]

    def _export(self, memory: Memory, file: Item | None) -> None:
        wanted = self._item(memory, file)
        self.report.relationships += len(wanted.links)
        if wanted.path in self._refused:
            return
        source = digests.source_of(wanted, self._place)
        on_disk = digests.source_of(file, self._place) if file else None
        if not on_disk or on_disk.digest != source.digest:
            if not self._may_write(wanted.path, source, on_disk):
                self.report.not_imported.append(source.name)
                return
            wanted.is_dated = True
            source = digests.source_of(wanted, self._place)
            _write(wanted.path, shared_files.text_of(wanted.memory, wanted.links))
            self.report.written.append(source.name)
        self.ledger.digests[digests.slot(source)] = source.digest
        if memory.source != source and not self._follows_another_folder(memory):
            self.change.memories.append(memory.model_copy(update={"source": source}))

    def _may_write(self, path: Path, source: Source, on_disk: Source | None) -> bool:
        """A file that was changed or removed since it was last read waits for an import."""
        last_read = self.ledger.digests.get(digests.slot(source))
        if on_disk:
            return on_disk.digest == last_read
        return not path.exists() and (self._is_new or not last_read)

    def _remove(self, file: Item) -> None:
        """Its digest stays in the ledger, so that the file brings nothing back from a branch."""
        source = digests.source_of(file, self._place)
        if self.ledger.digests.get(digests.slot(source)) != source.digest:
            self.report.not_imported.append(source.name)
            return
        file.path.unlink()
        self.report.removed.append(source.name)
        for memory in self._stored.memories.values():
            if is_personal(memory) and memory.source and memory.source.name == source.name:
                # It lives on here, and must not be retired for the lack of its file.
                self.change.memories.append(memory.model_copy(update={"source": None}))
                del self.ledger.digests[digests.slot(source)]

    def _follows_another_folder(self, memory: Memory) -> bool:
        if not memory.source or memory.source.reader != "shared":
            return False
        path = self._place.path_of(memory.source.name)
        return not path.is_relative_to(self._folder) and path.exists()

    def _item(self, memory: Memory, file: Item | None) -> Item:
        """The memory as its file should have it."""
        values = digests.values(memory, self._place)
        context = MemoryContext(**{name: values.pop(name) for name in digests.CONTEXT_FIELDS})
        portable = Memory(id=digests.key_of(memory), context=context, **values)
        portable.summary = portable.summary or None
        path = file.path if file else self._new_path(memory, portable)
        links = self._links(memory, file)
        return Item(portable, path, "shared", is_dated=not file or file.is_dated, links=links)

    def _new_path(self, memory: Memory, portable: Memory) -> Path:
        if memory.source and memory.source.reader == "shared":
            before = self._place.path_of(memory.source.name).resolve()
            if before.is_relative_to(self._folder) and before.suffix == ".md":
                return before
        return self._folder / shared_files.file_name(portable)

    def _links(self, memory: Memory, file: Item | None) -> list[Relationship]:
        """The latest period of each link that leads to something that the team has."""
        links = {}
        # A link to what has not been imported here is a teammate's, and stays.
        for link in file.links if file else ():
            if link.to_memory_id not in self._known:
                links[digests.signature(link, link.to_memory_id, memory, self._place)] = link
        stored = self._stored.leaving.get(memory.id, [])
        for link in sorted(
            stored, key=lambda k: (not k.properties.valid_until, k.properties.valid_from)
        ):
            target = self._stored.memories.get(link.to_memory_id)
            if target and (not self._reasons[target.id] or _is_in_a_document(target)):
                key = digests.key_of(target)
                portable = link.model_copy(deep=True, update={"to_memory_id": key})
                context = self._place.portable(link.properties.context, memory)
                portable.properties.context = context or None
                links[digests.signature(link, key, memory, self._place)] = portable
        return [links[name] for name in sorted(links)]


def _is_an_earlier_import(memory: Memory) -> bool:
    """Release 1.0.0 recorded no source, but gave these a first tag and a UUID of version 5."""
    is_derived = memory.id[13:15] == "-5"
    return not memory.source and is_derived and memory.tags[:1] in (["adr"], ["instructions"])


def _is_in_a_document(memory: Memory) -> bool:
    source = memory.source
    if not source or source.gone_at or is_personal(memory):
        return False
    return source.reader in DOCUMENTS and not Path(source.name).is_absolute()


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, mode=0o644) as out:
        out.write(text)
