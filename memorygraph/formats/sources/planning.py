"""Plans what importing a project's files changes, and reports it."""

import uuid
from collections.abc import Collection
from datetime import datetime
from pathlib import Path

from memorygraph.formats.foreign import instructions
from memorygraph.formats.foreign.common import link
from memorygraph.formats.reading import DOCUMENTS, Item, Reading
from memorygraph.formats.sources import comparing, digests, matching
from memorygraph.formats.sources.linking import Links
from memorygraph.formats.sources.places import Place
from memorygraph.formats.sources.stored import Stored
from memorygraph.models.records import Change, Memory, MemoryContext, Source
from memorygraph.models.sources import NEW, ImportReport, Line, Outcome


class Plan:
    """The change, the new ledger and the report for one project. It writes nothing."""

    def __init__(self, reading: Reading, stored: Stored, place: Place, now: datetime) -> None:
        self._reading, self._stored, self._place, self._now = reading, stored, place, now
        self.change = Change()
        self.ledger = stored.ledger.model_copy(deep=True)
        self.report = ImportReport()
        # By id, the memory of each item as it will be.
        self._planned: dict[str, Memory] = {}
        # The items whose links are to be compared, with their memory and its links as last read.
        self._linking: list[tuple[Item, Memory, list[str]]] = []

    @property
    def has_new_ledger(self) -> bool:
        return self.ledger != self._stored.ledger

    def compare(
        self,
        items: list[Item],
        on_other_branches: Collection[Path],
        *,
        skip_duplicates: bool,
        restore_deleted: bool,
    ) -> None:
        """Pair each item with its memory, by name or else by text, and plan what follows."""
        stored, place = self._stored, self._place
        memories = [self._with_earlier_source(memory) for memory in stored.memories.values()]
        matches = matching.by_name(items, memories, stored.by_id, place)
        taken = {memory.id for memory in matches.values()}
        others = [m for m in memories if m.id not in taken and place.holds(m)]
        homeless = [
            m for m in others if m.source and self._is_homeless(m.source, on_other_branches)
        ]
        new = {number: item for number, item in enumerate(items) if number not in matches}
        matches |= matching.by_text(new, homeless, place)

        for number, item in enumerate(items):
            source = digests.source_of(item, place)
            was_seen = stored.ledger.digests.get(digests.slot(source)) == source.digest
            if number not in matches and was_seen and not restore_deleted:
                self._list(item, item.memory, "deleted")
            elif number not in matches:
                self._add(item, source, restore_deleted)
            elif skip_duplicates or _is_ahead(matches[number], source, was_seen):
                self._planned[matches[number].id] = matches[number]
                self._list(item, item.memory, "unchanged")
            else:
                self._update(item, source, matches[number])
        for memory in homeless:
            if memory.source and memory.id not in self._planned and not skip_duplicates:
                self._remove(memory, memory.source)
        links = Links(stored, self._planned, place, self._now)
        for item, memory, last_read in self._linking:
            self.change.links += links.compare(item, memory, last_read, self.report)

    def _with_earlier_source(self, memory: Memory) -> Memory:
        if memory.source or "instructions" not in memory.tags:
            return memory
        files = [file for file in self._reading.files if instructions.tool_of(file)]
        first = self._stored.first_versions.get(memory.id, memory)
        if source := matching.earlier_section(first, files, self._place):
            source.field_digests = digests.of_fields(first, self._place)
        return memory.model_copy(update={"source": source})

    def _is_homeless(self, source: Source, on_other_branches: Collection[Path]) -> bool:
        """Whether a memory that no item has matched is known to be no longer in its file."""
        path = self._place.path_of(source.name)
        if source.kind != "file" or source.reader == "record" or path in self._reading.refused:
            return False
        if source.reader == "shared" and path in on_other_branches and not path.exists():
            return False
        # With the whole project read, an included file that nothing includes now is gone too.
        is_dropped = source.reader == "instruction" and self._place.root in self._reading.paths
        is_dropped = is_dropped and not instructions.tool_of(path)
        return is_dropped or path in self._reading.files or not path.exists()

    def _add(self, item: Item, source: Source, is_restoring: bool) -> None:
        if digests.slot(source) in self.ledger.digests and not is_restoring:
            self.report.conflicts.append(
                f'"{item.memory.title}" was deleted here, but has changed in {source.name} since, '
                "so it is back."
            )
        is_taken = item.key in self._stored.by_id or item.key in self._planned
        own = {"id": str(uuid.uuid4()) if is_taken else item.key, "version": NEW}
        project = next(iter(self._place.names), None)
        memory = item.memory.model_copy(update=own | {"source": source, "project": project})
        self._keep(item, memory, source, [])
        self.change.memories.append(memory)
        self._list(item, memory, "added")

    def _update(self, item: Item, source: Source, stored: Memory) -> None:
        first = self._stored.first_versions.get(stored.id, stored)
        last_read = (
            stored.source.field_digests if stored.source else digests.of_fields(first, self._place)
        )
        result = comparing.merged(item.memory, source, last_read, stored, self._place)
        memory = result.memory
        if self._place.names and not memory.project and memory.scope == "project":
            memory.project = self._place.names[0]
            memory.context = memory.context or MemoryContext(timestamp=memory.created_at)
            memory.context.project_path = self._place.names[-1]
        if stored.source:
            self.ledger.digests.pop(digests.slot(stored.source), None)
        self._keep(item, memory, source, stored.source.links if stored.source else [])
        if memory != self._stored.memories[memory.id]:
            self.change.memories.append(memory)
        if result.conflicts:
            self._keep_both(item, stored, result.conflicts)
        has_changed = bool(set(memory.differences(stored)) - {"source"})
        outcome: Outcome = "updated" if has_changed else "unchanged"
        self._list(item, item.memory, "conflict" if result.conflicts else outcome)

    def _keep(self, item: Item, memory: Memory, source: Source, links: list[str]) -> None:
        self._planned[memory.id] = memory
        self._linking.append((item, memory, links))
        self.ledger.digests[digests.slot(source)] = source.digest

    def _keep_both(self, item: Item, stored: Memory, names: list[str]) -> None:
        where = "in its history"
        if set(names) & set(digests.TEXTS):
            copy = comparing.copy_of_edit(stored, self._now)
            self.change.memories.append(copy)
            clash = link(copy.id, "CONTRADICTS", stored.id, since=self._now)
            self.change.links.append(clash)
            where = f'in the new memory "{copy.title}"'
        self.report.conflicts.append(
            f'"{stored.title}" was changed both here and in {self._place.name_of(item.path)} '
            f"({', '.join(names)}). It now follows the file, and the edit made here is {where}."
        )

    def _remove(self, stored: Memory, source: Source) -> None:
        path = self._place.path_of(source.name)
        is_in_view = path in self._reading.files or any(
            map(path.is_relative_to, self._reading.paths)
        )
        # On a team server, someone else may have read a file that has not been pulled here yet.
        was_read = self.ledger.digests.get(digests.slot(source)) or not source.digest
        if source.gone_at or not is_in_view or (self._stored.ledger.digests and not was_read):
            return
        result = comparing.without_source(stored, source, self._place, self._now)
        self.change.memories.append(result.memory)
        self.ledger.digests.pop(digests.slot(source), None)
        if result.conflicts:
            self.report.conflicts.append(
                f'"{stored.title}" was removed from {source.name}, but was edited here, so it '
                "still stands. Delete it if it no longer holds."
            )
        elif not comparing.is_retired(stored, self._now):
            self.report.retired_memories += 1
            self.report.read.append(
                Line.of(stored, source.name, "retired", source.reader, "removed")
            )

    def _list(self, item: Item, memory: Memory, outcome: Outcome) -> None:
        kind = "" if item.reader == "shared" else item.reader
        file = self._place.name_of(item.path)
        self.report.read.append(Line.of(memory, file, outcome, kind, item.state))
        if outcome == "added":
            self.report.added_memories += 1
        elif outcome == "unchanged":
            self.report.unchanged_memories += 1
        elif outcome != "deleted":
            self.report.updated_memories += 1


def _is_ahead(memory: Memory, source: Source, was_seen: bool) -> bool:
    """Whether a memory has followed a newer reading than this one, or another kind of file."""
    if not memory.source:
        return False
    if memory.source.reader == "shared" and source.reader in ("entity", "record"):
        return True
    if memory.source.reader in DOCUMENTS and source.reader == "shared":
        return memory.source.name != source.name
    return was_seen and (memory.source.digest != source.digest or bool(memory.source.gone_at))
