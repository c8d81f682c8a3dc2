"""Lists the latest changes, and takes them back. A credential reaches only its own."""

from collections.abc import Collection, Iterable

from memorygraph.errors import AccessError, NotFoundError
from memorygraph.models.changes import LinkEnd, LinkStep, MemoryStep, Touched, Unfinished
from memorygraph.models.records import Change, Memory, Relationship, Version
from memorygraph.models.results import Named
from memorygraph.models.tending import ChooseChanges, ListChanges, Log, Logged, Undone
from memorygraph.operations import change_log
from memorygraph.operations.runtime import ids, ownership
from memorygraph.operations.runtime.context import Context
from memorygraph.operations.runtime.registry import all_operations, read, write
from memorygraph.operations.update import edit
from memorygraph.replies import wording
from memorygraph.store import changes
from memorygraph.store.changes import ChangeFilter
from memorygraph.store.session import EVERYTHING

# One call takes back about this many records, so that agents need not wait for a large undo.
PART = 2000
WHOLE_ID = 32

_NOT_KEPT = "What this change deleted was purged, or is no longer kept."
# These differ between versions without anybody's having changed them.
_INCIDENTAL = ("updated_by", "source")


@read("writer")
def list_changes(context: Context, request: ListChanges) -> Log:
    """List the changes of the last 30 days, the latest first."""
    among = _filter(context, request)
    return Log(changes=change_log.entries(context, among, request.limit, request.offset))


@read("writer")
def preview_undo(context: Context, request: ChooseChanges) -> Undone:
    """Tell what `undo` would do."""
    return _planned(context, request)[1]


@write(skips_admission=True, in_parts=True)
def undo(context: Context, request: ChooseChanges) -> tuple[Change, Undone]:
    """Take back the last change, or those that pass some filters. Later changes stay."""
    change, result = _planned(context, request)
    for logged in result.changes:
        # This answer is kept with the write, where a purge could not find a title in a sentence.
        logged.summary = ""
    return change, result


def _planned(context: Context, request: ChooseChanges) -> tuple[Change, Undone]:
    chosen = _chosen(context, request)
    among = _filter(context, request)._replace(changes=[c.id for c in chosen], is_undone=False)
    writes, is_finished = changes.writes(
        context.reader, among, EVERYTHING if request.memory else PART
    )
    reversal = Reversal(context)
    deletions = [each.at for each in writes if each.touched.deleted]
    unfinished = changes.unfinished_since(context.reader, min(deletions)) if deletions else []
    removed = change_log.removed_by(context, [*writes, *unfinished])
    for each in writes:
        if each.operation in _automatic() and each.id not in removed:
            # A handoff can be taken out even if the one before it cannot be brought back.
            each.touched.deleted.clear()
        touched = _about(each.touched, request.memory) if request.memory else each.touched
        has_effect = reversal.take_back(touched, removed.get(each.id, Change()))
        for later in reversed(unfinished):
            if later.at > each.at and touched.deleted:
                links = removed.get(later.id, Change()).links
                reversal.finish(later.touched.unfinished, links, touched.deleted)
        # A write that is in conflict as a whole may be tried again, unless others wait behind it.
        if touched == each.touched and (has_effect or not is_finished):
            reversal.undone[each.id] = True
            reversal.undone |= {key: not was for key, was in touched.undone.items()}
    change, result = reversal.outcome()
    result.changes, result.is_finished = chosen, is_finished
    return change, result


def _chosen(context: Context, request: ChooseChanges) -> list[Logged]:
    """An undo is itself undone only by its id, so that each plain `undo` goes further back."""
    among = _filter(context, request)._replace(is_undone=False)
    is_many = request.model_dump(exclude_defaults=True, exclude={"memory"})
    if not is_many and not request.memory:
        among = among._replace(other_than=[undo.__name__, *_automatic()])
    elif not request.changes:
        among = among._replace(other_than=[undo.__name__])
    if chosen := change_log.entries(context, among, EVERYTHING if is_many else 1):
        return chosen
    raise NotFoundError(
        "There is no such change to undo. `memorygraph log` lists those of the last 30 days."
    )


def _automatic() -> list[str]:
    return [name for name, operation in all_operations().items() if operation.is_automatic]


def _filter(context: Context, request: ChooseChanges) -> ChangeFilter:
    who = context.caller.identity
    own = ChangeFilter(tenant=who.tenant, user=who.user) if who else ChangeFilter()

    def whole(key: str, column: str) -> str:
        if len(key) >= WHOLE_ID:
            return key
        return ids.among(key, changes.starting(context.reader, own, column, key))

    return own._replace(
        changes=[whole(key, "change") for key in request.changes] or None,
        conversation=request.conversation and whole(request.conversation, "conversation"),
        mentions=request.memory and changes.mention(request.memory),
        source=request.source,
        since=request.since,
        until=request.until,
    )


def _about(touched: Touched, memory: str) -> Touched:
    """The part of a write that is about one memory. A merge cannot be divided."""
    known = [*touched.memories, *touched.deleted]
    key = ids.among(memory, [*known, *(end for k in touched.links.values() for end in k.ends)])
    if known == [key] or (len(touched.memories) == 1 and touched.deleted):
        return touched
    return Touched(
        memories={each: step for each, step in touched.memories.items() if each == key},
        links={each: step for each, step in touched.links.items() if key in step.ends},
        deleted=[each for each in touched.deleted if each == key],
    )


class Reversal:
    """Give it the writes from the latest back. It works on a copy of what they touched."""

    def __init__(self, context: Context) -> None:
        self._context, self._reader = context, context.reader
        self._everything = context.reader.seeing(None)
        self._stored: dict[str, Memory] = {}
        self._stored_links: dict[str, Relationship] = {}
        # Each record as it will be. None is one that is not there.
        self._memories: dict[str, Memory | None] = {}
        self._links: dict[str, Relationship | None] = {}
        self._history: dict[str, dict[int, Version]] = {}
        self._settings: dict[str, str] = {}
        self._conflicts: list[str] = []
        self._waiting_links: dict[str, Relationship] = {}
        self._waiting_steps: dict[str, LinkStep] = {}
        self.undone: dict[str, bool] = {}

    def take_back(self, touched: Touched, removed: Change) -> bool:
        """Reverse one write, given the records that it deleted. Tell whether any of it could be."""
        if (touched.deleted or touched.deleted_links) and not removed.size:
            self._conflicts.append(_NOT_KEPT)
            return False
        link_ends = [end for step in touched.links.values() for end in step.ends]
        link_ends += [end for link in removed.links for end in link.ends]
        self._load([*touched.memories, *touched.deleted], link_ends)
        before = len(self._conflicts)
        self._bring_back(touched, removed)
        for key, link_step in touched.links.items():
            self._reverse_link(key, link_step)
        linked = {end for link in self._links.values() if link for end in link.ends}
        for key, step in touched.memories.items():
            self._reverse_memory(key, step, key in linked)
        for name, setting in touched.settings.items():
            value = self._settings.get(name, self._reader.setting(name) or "")
            if changes.checksum(value) == setting.after:
                self._settings[name] = setting.before
        return len(self._conflicts) - before < max(1, touched.size)

    def finish(self, left: Unfinished, links: list[Relationship], back: Collection[str]) -> None:
        """Do what an earlier undo has left until these memories are back."""
        returned = set(back)
        waiting = [k for k in links if k.id in left.links and returned.intersection(k.ends)]
        steps = {key: step for key, step in left.steps.items() if returned.intersection(step.ends)}
        self._load([], [end for link in waiting for end in link.ends])
        self._load([], [end for step in steps.values() for end in step.ends])
        self._bring_back_links(waiting)
        for key, step in steps.items():
            self._reverse_link(key, step)

    def outcome(self) -> tuple[Change, Undone]:
        caller, now = self._context.caller, self._reader.now
        change = Change(settings=self._settings, undone=self.undone)
        change.waiting_links = list(self._waiting_links.values())
        change.waiting_steps = self._waiting_steps
        result = Undone(changes=[], conflicts=list(dict.fromkeys(self._conflicts)))
        for key, memory in self._memories.items():
            stored = self._stored.get(key)
            if stored and not memory:
                change.deleted.append(key)
                result.removed.append(Named(id=key, title=stored.title))
            elif memory and not stored:
                # If edits of it are taken back too, those are a further version.
                last = self._history[key].pop(memory.version).memory
                edited = edit(last, dict(memory), now)
                change.memories += edited.memories or [last]
                change.versions += [*self._history[key].values(), *edited.versions]
                result.brought_back.append(Named(id=key, title=memory.title))
            elif memory and stored and memory != stored:
                fields = dict(ownership.owned(memory, stored, caller))
                edited = edit(stored, fields, now)
                change.memories += edited.memories
                change.versions += edited.versions
                result.reverted += [Named(id=key, title=m.title) for m in edited.memories]
        for key, link in self._links.items():
            stored_link = self._stored_links.get(key)
            if link and link != stored_link:
                change.links.append(link)
            elif stored_link and not link:
                change.deleted_links.append(stored_link)
        edges = [*change.links, *change.deleted_links]
        visible = self._reader.titles(edges).keys() | {memory.id for memory in change.memories}
        result.links = sum(visible >= set(link.ends) for link in edges)
        return change, result

    def _load(self, ids: list[str], link_ends: Iterable[str]) -> None:
        """Read what is not known yet. Links count even if the caller cannot see their far end."""
        new = [key for key in dict.fromkeys([*ids, *link_ends]) if key not in self._memories]
        found = self._reader.memories(new)
        self._stored |= found
        self._memories |= {key: found.get(key) for key in new}
        for version in self._reader.versions([key for key in found if found[key].version > 1]):
            self._history.setdefault(version.memory.id, {})[version.memory.version] = version
        for link in self._everything.links_during(list(found)):
            self._stored_links[link.id] = link
            self._links.setdefault(link.id, link)

    def _bring_back(self, touched: Touched, removed: Change) -> None:
        lost = {memory.id: memory for memory in removed.memories}
        versions = removed.versions_by_memory()
        present = self._everything.titles([], also=touched.deleted).keys()
        for key in touched.deleted:
            if self._memories[key] or (key in present and key not in self._stored):
                continue
            if not (memory := lost.get(key)):
                self._conflicts.append(_NOT_KEPT)
            elif self._is_covered(memory):
                self._memories[key] = memory
                last = Version(memory=memory, replaced_at=self._reader.now)
                history = [*versions.get(key, []), last]
                self._history[key] = {version.memory.version: version for version in history}
        meant = [
            link
            for link in [*removed.links, *self._waiting_links.values()]
            if link.id in touched.deleted_links or {*link.ends} & {*touched.deleted}
        ]
        self._bring_back_links(meant)
        for link in meant:
            if step := self._waiting_steps.pop(link.id, None):
                self._reverse_link(link.id, step)

    def _bring_back_links(self, links: list[Relationship]) -> None:
        """A link whose other memory is deleted too waits for that one."""
        present = self._everything.titles(links).keys()

        def is_there(key: str) -> bool:
            return bool(self._memories[key]) or (key in present and key not in self._stored)

        for link in links:
            if self._links.get(link.id):
                continue
            if all(map(is_there, link.ends)):
                self._links[link.id] = link
                self._waiting_links.pop(link.id, None)
            else:
                self._waiting_links[link.id] = link

    def _reverse_link(self, key: str, step: LinkStep) -> None:
        link = self._links.get(key)
        if not link or not all(self._memories[end] for end in step.ends):
            self._waiting_steps[key] = step
            return
        if LinkEnd.of(link.properties) != step.after:
            self._conflicts.append(f"The {link.type} link {key} was changed later, and stays.")
        elif step.before:
            facts = link.properties.model_copy(update=dict(step.before))
            self._links[key] = link.model_copy(update={"properties": facts})
        else:
            self._links[key] = None

    def _reverse_memory(self, key: str, step: MemoryStep, is_linked: bool) -> None:
        if not (memory := self._memories[key]):
            if step.before is not None:
                self._conflicts.append(f"The memory {wording.line(key)} is no longer there.")
            return
        after = self._version(key, step.after)
        since = _differences(memory, after) if after else ["history"]
        if step.before is None:
            if since or is_linked:
                self._conflict(memory, "was edited later" if since else "was linked later")
            else:
                self._memories[key] = None
            return
        if not after or step.before not in self._history.get(key, {}):
            self._conflict(memory, "no longer has that version")
            return
        version = self._history[key][step.before]
        fields = _differences(version.memory, after)
        pending = _differences(version.memory, memory)
        if clashing := [name for name in fields if name in since and name in pending]:
            self._conflict(memory, f"had its {' and '.join(clashing)} changed later")
            return
        if "source" in version.changed:
            fields.append("source")
        earlier = memory.model_copy(update={name: getattr(version.memory, name) for name in fields})
        if self._is_covered(earlier):
            self._memories[key] = earlier

    def _version(self, key: str, number: int) -> Memory | None:
        if version := self._history.get(key, {}).get(number):
            return version.memory
        stored = self._stored.get(key)
        return stored if stored and stored.version == number else None

    def _is_covered(self, memory: Memory) -> bool:
        try:
            ownership.check_covered(memory, self._context.caller)
        except AccessError:
            self._conflicts.append(f"Your credential does not cover {wording.line(memory.id)}.")
            return False
        return True

    def _conflict(self, memory: Memory, reason: str) -> None:
        name = wording.mention(memory.id, {memory.id: memory.title})
        self._conflicts.append(f"{name} {reason}, and stays as it is.")


def _differences(one: Memory, other: Memory) -> list[str]:
    return [name for name in one.differences(other) if name not in _INCIDENTAL]
