"""Plans what importing a project's files changes, and reports it."""

import uuid
from dataclasses import dataclass
from datetime import datetime

from memorygraph import upgrade
from memorygraph.importers.building import link
from memorygraph.importers.readers import instructions
from memorygraph.importers.reading import DOCUMENTS, Item, Reading
from memorygraph.importers.sync import comparing, digests, matching
from memorygraph.importers.sync.linking import LinkPlanner
from memorygraph.importers.sync.stored import Progress, Stored
from memorygraph.importers.sync.tracking import Tracker, text_digest
from memorygraph.models.ledgers import LastRead
from memorygraph.models.records import Change, Memory, Source
from memorygraph.models.sources import NEW, ImportReport, Line, Outcome
from memorygraph.repository.projects import Project
from memorygraph.secrets.redaction import has_secret_title
from memorygraph.text import numbers


@dataclass(frozen=True)
class Options:
    dry_run: bool = False
    skip_duplicates: bool = False
    restore_deleted: bool = False
    progress: Progress = lambda _: None
    # False if the import runs by itself, when a conversation starts.
    is_asked: bool = True


class ImportPlan:
    """The change, the new ledger and the report for one project. It writes nothing."""

    def __init__(self, reading: Reading, stored: Stored, project: Project, now: datetime) -> None:
        self._reading, self._stored, self._project, self._now = reading, stored, project, now
        names = {memory.source.name for memory in stored.memories.values() if memory.source}
        self._tracker = Tracker(
            stored.ledger, project, {*reading.files, *map(project.path_of, names)}
        )
        self.change = Change()
        self.ledger = self._tracker.ledger
        self.report = ImportReport()
        # The files that have less here than the store has read elsewhere.
        self.behind: set[str] = set()
        # By id, the memory of each item as it will be.
        self._planned: dict[str, Memory] = {}
        # The items whose links are to be compared, with their memory and its source before.
        self._linking: list[tuple[Item, Memory, Source | None, LastRead]] = []

    @property
    def has_new_ledger(self) -> bool:
        return self.ledger != self._stored.ledger

    def compare(self, items: list[Item], options: Options) -> None:
        """Pair each item with its memory, by name or else by text, and plan what follows."""
        stored, project = self._stored, self._project
        memories = [self._with_earlier_source(memory) for memory in stored.memories.values()]
        memories = [memory for memory in memories if not matching.is_out_of_reach(memory, project)]
        matches = matching.by_name(items, memories, stored.by_id, project)
        taken = {memory.id for memory in matches.values()}
        others = [m for m in memories if m.id not in taken and project.holds(m)]
        homeless = [m for m in others if m.source and self._is_homeless(m.source)]
        new = {number: item for number, item in enumerate(items) if number not in matches}
        matches |= matching.by_text(new, homeless, project)

        deleted = self._tracker.texts_without_memory(m.source for m in memories if m.source)
        for number, item in enumerate(items):
            source, memory = digests.source_of(item, project), matches.get(number)
            is_deleted = not memory and (
                text_digest(source) in deleted or self._tracker.stays_deleted(source)
            )
            if is_deleted and not options.restore_deleted:
                self._list(item, item.memory, "deleted")
            elif not memory:
                self._add(item, source, options.restore_deleted)
            elif options.skip_duplicates or self._is_ahead(memory, source):
                self._planned[memory.id] = memory
                self._list(item, item.memory, "unchanged")
            else:
                self._update(item, source, memory)
        for memory in homeless:
            if memory.source and memory.id not in self._planned and not options.skip_duplicates:
                self._remove(memory, memory.source, options.is_asked)
        if self.behind:
            files = numbers.files(sorted(self.behind))
            self.report.skipped.append(
                f"This checkout lacks what was last read in {files}. Git does not show that it was "
                "removed, so those memories stay as they are."
            )
        links = LinkPlanner(stored, self._planned, project, self._now)
        for item, memory, before, last in self._linking:
            self.change.links += links.compare(item, memory, before, last, self.report)

    def _with_earlier_source(self, memory: Memory) -> Memory:
        if memory.source or "instructions" not in memory.tags:
            return memory
        files = [file for file in self._reading.files if instructions.tool_of(file)]
        first = self._stored.first_versions.get(memory.id, memory)
        if source := upgrade.instruction_source(first, map(self._project.name_of, files)):
            source.field_digests = digests.of_fields(first, self._project)
        return memory.model_copy(update={"source": source})

    def _is_ahead(self, memory: Memory, source: Source) -> bool:
        """Whether a memory has followed a newer reading than this one, or another kind of file."""
        if not (own := memory.source):
            return False
        if own.reader == "shared" and source.reader in ("entity", "record"):
            return True
        if own.reader in DOCUMENTS and source.reader == "shared":
            return own.name != source.name
        standing = self._tracker.standing(source)
        if standing == "same":
            # On a team server, someone else has read a file that has not been pulled here yet.
            return own.digest != source.digest or bool(own.gone_at)
        # A memory follows the branch that it is read on, but not at the cost of an edit.
        is_edited = bool(comparing.edited_texts(memory, own, self._project))
        if standing == "behind" or (standing == "elsewhere" and is_edited):
            self.behind.add(source.name)
            return True
        return False

    def _is_homeless(self, source: Source) -> bool:
        """Whether a memory that no item has matched is not in its file here."""
        path = self._project.path_of(source.name)
        if source.kind != "file" or source.reader == "record" or path in self._reading.refused:
            return False
        # With the whole project read, an included file that nothing includes now is gone too.
        is_dropped = source.reader == "instruction" and self._project.root in self._reading.paths
        is_dropped = is_dropped and not instructions.tool_of(path)
        return is_dropped or path in self._reading.files or not path.exists()

    def _add(self, item: Item, source: Source, is_restoring: bool) -> None:
        if self._tracker.last_read(source) and not is_restoring:
            self.report.conflicts.append(
                f'"{item.memory.title}" was deleted or made personal here, but has changed in '
                f"{source.name} since, so the project has it again."
            )
        is_taken = item.key in self._stored.by_id or item.key in self._planned
        own = {"id": str(uuid.uuid4()) if is_taken else item.key, "version": NEW}
        memory = item.memory.model_copy(
            update=own | {"source": source, "project": self._project.name or None}
        )
        self._keep(item, memory, source, None)
        self.change.memories.append(memory)
        self._list(item, memory, "added")

    def _update(self, item: Item, source: Source, stored: Memory) -> None:
        first = self._stored.first_versions.get(stored.id, stored)
        last_read = (
            stored.source.field_digests
            if stored.source
            else digests.of_fields(first, self._project)
        )
        if self._tracker.has_diverged(source):
            last_read = {}
        result = comparing.merged(item.memory, source, last_read, stored, self._project)
        memory = result.memory
        if self._project and not memory.project and memory.scope == "project":
            memory.project = self._project.name
            memory.context = memory.context_or_new()
            memory.context.project_path = self._project.folder
        if (old := stored.source) and (old.name, old.key) != (source.name, source.key):
            self._tracker.note_renamed(old, source)
        self._keep(item, memory, source, stored.source)
        if memory != self._stored.memories[memory.id]:
            self.change.memories.append(memory)
        if result.conflicts:
            self._keep_both(item, stored, result.conflicts)
        has_changed = bool(set(memory.differences(stored)) - {"source"})
        outcome: Outcome = "updated" if has_changed else "unchanged"
        self._list(item, item.memory, "conflict" if result.conflicts else outcome)

    def _keep(self, item: Item, memory: Memory, source: Source, before: Source | None) -> None:
        if not before and item.reader == "shared" and has_secret_title(item.memory):
            # The next export renames the file, and records that name.
            memory.source = None
        self._planned[memory.id] = memory
        self._linking.append((item, memory, before, self._tracker.note_read(source)))

    def _keep_both(self, item: Item, stored: Memory, names: list[str]) -> None:
        where = "in its history"
        if set(names) & set(digests.TEXTS):
            copy = comparing.copy_of_edit(stored, self._now)
            self.change.memories.append(copy)
            clash = link(copy.id, "CONTRADICTS", stored.id, since=self._now)
            self.change.links.append(clash)
            where = f'in the new memory "{copy.title}"'
        self.report.conflicts.append(
            f'"{stored.title}" was changed both here and in {self._project.name_of(item.path)} '
            f"({', '.join(names)}). It now follows the file, and the edit made here is {where}."
        )

    def _remove(self, stored: Memory, source: Source, is_asked: bool) -> None:
        path = self._project.path_of(source.name)
        is_in_view = path in self._reading.files or any(
            map(path.is_relative_to, self._reading.paths)
        )
        # On a team server, someone else may have read a file that has not been pulled here yet.
        is_teammates = stored.context and stored.context.created_by and source.digest
        is_unread = is_teammates and not self._tracker.last_read(source)
        if source.gone_at or not is_in_view or is_unread:
            return
        if not self._tracker.is_removed(source, is_asked=is_asked):
            self.behind.add(source.name)
            return
        result = comparing.without_source(stored, source, self._project, self._now)
        self.change.memories.append(result.memory)
        self._tracker.note_removed(source)
        if result.conflicts:
            self.report.conflicts.append(
                f'"{stored.title}" was removed from {source.name}, but was edited here, so it '
                "still stands. Delete it if it no longer holds."
            )
        elif not stored.is_retired(self._now):
            self.report.retired_memories += 1
            self.report.read.append(
                Line.of(stored, source.name, "retired", source.reader, "removed")
            )

    def _list(self, item: Item, memory: Memory, outcome: Outcome) -> None:
        kind = "" if item.reader == "shared" else item.reader
        file = self._project.name_of(item.path)
        self.report.read.append(Line.of(memory, file, outcome, kind, item.state))
        if outcome == "added":
            self.report.added_memories += 1
        elif outcome == "unchanged":
            self.report.unchanged_memories += 1
        elif outcome != "deleted":
            self.report.updated_memories += 1
