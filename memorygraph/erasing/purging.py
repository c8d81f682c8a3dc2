"""Works out what a purge removes: a memory, and every copy of its text that is not a memory."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any

from memorygraph.backup.backups import Backups
from memorygraph.erasing.erasure import Erasure
from memorygraph.models.capture import HANDOFF_TAG
from memorygraph.models.records import Change, Memory, Relationship, Version
from memorygraph.store import paging, removals
from memorygraph.store.reader import Reader
from memorygraph.store.store import Store

MARK = "[PURGED]"
PAGE = 500
# What stays of a purged version: its place in the history, and who could see it.
_KEPT: dict[str, Any] = {
    **dict.fromkeys("id type version created_at updated_at project scope".split(), True),
    "context": {"tenant_id", "team_id", "visibility", "created_by", "timestamp"},
}


class Deleted:
    """What is still kept of the memories that are no longer in the store."""

    def __init__(self, store: Store, backups: Backups | None) -> None:
        # By id, every state of each, the latest last.
        self.states: dict[str, list[Memory]] = {}
        self.versions: dict[str, dict[int, Version]] = {}
        self.links: list[Relationship] = []
        # By id, the memories into which each was ever merged.
        self.keepers: dict[str, set[str]] = {}
        self._present = set(store.read(paging.ids_after))
        for change in backups.records() if backups else _records_on_a_server(store):
            self._add(change)

    @property
    def ids(self) -> set[str]:
        return {key for key in {*self.states, *self.keepers} if key not in self._present}

    def with_copies(self, memory_id: str) -> set[str]:
        """A memory, those merged into it, and the deleted ones that repeat it."""
        own = self.states.get(memory_id, [])
        merged = self.ids.intersection(own[-1].merged_ids) if own else set()
        contents = {state.content for state in own}
        # Each handoff repeats the request of the one that it replaced.
        projects = {state.project for state in own if _is_handoff(state)}
        copies = {
            state.id
            for states in self.states.values()
            for state in states
            if state.content in contents or (_is_handoff(state) and state.project in projects)
        }
        return {memory_id, *merged, *copies}

    def _add(self, change: Change) -> None:
        for version in change.versions:
            if version.memory.id not in self._present:
                self.versions.setdefault(version.memory.id, {})[version.memory.version] = version
        for memory in [*(version.memory for version in change.versions), *change.memories]:
            if memory.id not in self._present:
                self.states.setdefault(memory.id, []).append(memory)
            for merged in memory.merged_ids:
                self.keepers.setdefault(merged, set()).add(memory.id)
        for key in change.deleted:
            if key not in self._present:
                self.states.setdefault(key, [])
        self.links += [k for k in change.links if any(e not in self._present for e in k.ends)]


class Purge:
    """Removes some deleted memories, also from the history of those that they were merged into."""

    def __init__(self, reader: Reader, deleted: Deleted, ids: set[str]) -> None:
        self._ids = ids
        self._states = [state for key in ids for state in deleted.states.get(key, [])]
        self._keepers = {keeper for key in ids for keeper in deleted.keepers.get(key, ())} - ids
        # A merge copies a link with its time of creation.
        self._links = {_identity(link) for link in deleted.links if ids.intersection(link.ends)}
        # By keeper, the numbers of the versions that hold this text, and the tags that it brought.
        self._versions: dict[str, set[int]] = {}
        self._tags: dict[str, set[str]] = {}
        for keeper in self._keepers:
            dead = deleted.versions.get(keeper, {})
            history = reader.versions([keeper]) or [dead[number] for number in sorted(dead)]
            last = [*reader.memories([keeper]).values(), *deleted.states.get(keeper, [])[-1:]]
            self._find_copies(keeper, history, last)

    def erasure(self) -> Erasure:
        return Erasure(self._without, self._keepers, self._states)

    def _find_copies(self, keeper: str, history: list[Version], last: list[Memory]) -> None:
        texts = {(state.title, state.content) for state in self._states}
        copies: list[Memory] = []
        others: list[Memory] = []
        for kept, merged_in, result in _merges(history, last):
            if self._ids.intersection(set(result.merged_ids) - set(kept.merged_ids)):
                others.append(kept)
                for state in merged_in:
                    # Once the backups have forgotten a twin, its merge is all that marks its text.
                    is_copy = not texts or (state.title, state.content) in texts
                    (copies if is_copy else others).append(state)
        self._versions[keeper] = {state.version for state in copies}
        self._tags[keeper] = _tags_of(copies) - _tags_of(others)

    def _without(self, change: Change) -> Change:
        memories = [self._state(m) for m in change.memories if m.id not in self._ids]
        versions = [
            version.model_copy(update={"memory": self._state(version.memory)})
            for version in change.versions
            if version.memory.id not in self._ids
        ]
        links = [self._link(link) for link in change.links if self._ids.isdisjoint(link.ends)]
        return change.model_copy(
            update={"memories": memories, "versions": versions, "links": links}
        )

    def _state(self, memory: Memory) -> Memory:
        if memory.id not in self._keepers:
            return memory
        if memory.version in self._versions[memory.id]:
            return Memory(title=MARK, content=MARK, **memory.model_dump(include=_KEPT))
        tags = [tag for tag in memory.tags if tag not in self._tags[memory.id]]
        return memory.model_copy(update={"tags": tags})

    def _link(self, link: Relationship) -> Relationship:
        if self._keepers.isdisjoint(link.ends) or _identity(link) not in self._links:
            return link
        facts = link.properties.model_copy(update={"context": None})
        return link.model_copy(update={"properties": facts})


def _records_on_a_server(store: Store) -> Iterator[Change]:
    """What was deleted, and then what is there, which tells what was merged into what."""
    yield from (removed for _, removed in removals.every(store.db))
    yield from (page.records for page in paging.whole(store, PAGE))


def _merges(
    history: list[Version], last: list[Memory]
) -> list[tuple[Memory, list[Memory], Memory]]:
    """Each merge in a history: the memory before it, the states merged in, and its result.

    A merged state is one that held for a microsecond.
    """
    instants = {
        version.memory.version
        for before, version in pairwise(history)
        if version.replaced_at - before.replaced_at == timedelta(microseconds=1)
    }
    states = [*(version.memory for version in history), *last[:1]]
    own = [state for state in states if state.version not in instants]
    return [
        (kept, [state for state in states if kept.version < state.version < result.version], result)
        for kept, result in pairwise(own)
    ]


def _is_handoff(memory: Memory) -> bool:
    return (
        bool(memory.source and memory.source.kind == "conversation") and HANDOFF_TAG in memory.tags
    )


def _identity(link: Relationship) -> tuple[datetime, str | None]:
    return link.properties.created_at, link.properties.context


def _tags_of(states: list[Memory]) -> set[str]:
    return {tag for state in states for tag in state.tags}
