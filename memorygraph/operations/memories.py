"""Plans the writes to memories. A plan is a change and its answer; `dispatch` commits it."""

import uuid
from datetime import datetime

from memorygraph.errors import (
    ConflictError,
    MemoryNotFoundError,
    RelationshipError,
    ValidationError,
)
from memorygraph.models import limits
from memorygraph.models.kinds import MemoryType
from memorygraph.models.records import Change, Memory, title_from
from memorygraph.models.requests import DeleteMemory, NewLink, PutMemory, StoreMemory, UpdateMemory
from memorygraph.models.results import Near, Written
from memorygraph.operations import links, update
from memorygraph.operations.runtime import ownership
from memorygraph.operations.runtime.context import Caller, Context
from memorygraph.operations.runtime.registry import write
from memorygraph.operations.update import edit, says_the_same
from memorygraph.replies import records
from memorygraph.repository.projects import Project
from memorygraph.rules import recognising, subjects
from memorygraph.search import rules, similar
from memorygraph.store import search

Plan = tuple[Change, Written]


def _similar(context: Context, request: StoreMemory) -> list[Near]:
    """The memories that a new one may repeat, contradict or solve, but for those it links to."""
    if request.type is MemoryType.CONVERSATION:
        return []
    caller, workspace = _storer(context, request), context.workspace
    waiting = workspace.store.keywords.waiting
    linked = {*(link.to for link in request.links), *request.supersedes}
    memory = _in_project(_drafted(request, context.reader.now), caller)
    model = workspace.vectors.model if caller.embeddings else None
    scope = (caller.named_project or caller.project).scope
    others = rules.standing(context.reader, scope) if recognising.is_rule(memory) else []
    rivals = [
        Near(id=rule.id, title=rule.title, kind="rival", reason=reason)
        for rule in others
        if rule.id not in linked and (reason := subjects.conflict(memory, rule))
    ][: similar.SHOWN]
    linked.update(rival.id for rival in rivals)
    return [*rivals, *workspace.similar.to(context.reader, memory, model, linked, waiting)]


@write(text=records.stored, uses="keywords", find_similar=_similar, records_checkout=True)
def store_memory(context: Context, request: StoreMemory) -> Plan:
    """Store a memory with its links. One that is there already is not stored again."""
    reader = context.reader
    now = reader.now
    memory = _placed(_drafted(request, now), _storer(context, request))
    update.check_period(memory)
    twin = _twin(context, memory, is_dated=request.valid_from is not None)
    change = Change.adding(memory)
    if twin:
        # Saying it again vouches for it, with its files as they are now.
        is_stale = (
            twin.context
            and memory.context
            and twin.context.file_digests != memory.context.file_digests
        )
        renewed = twin.context
        if is_stale:
            renewed = memory.context
        change = edit(twin, {"context": renewed, "pinned": twin.pinned or memory.pinned}, now)
    source = twin or memory
    wanted = [*request.links, *(NewLink(type="REPLACES", to=key) for key in request.supersedes)]
    targets = reader.memories(link.to for link in wanted)
    held = {(link.type, link.ends) for link in reader.links_at([twin.id] if twin else [])}
    for asked in wanted:
        if asked.to not in targets:
            raise links.missing_memory(asked.to)
        link = links.new(source.id, asked.to, asked.type, now, memory.valid_from)
        if (link.type, link.ends) not in held:
            held.add((link.type, link.ends))
            if not context.caller.allow_cycles:
                links.refuse_cycle(reader, link, change.links)
            change.links.append(link)
    created = [link.id for link in change.links]
    return change, Written(
        id=source.id, changed=not twin, created_links=created, forbids=_stopped(source)
    )


@write(uses="keywords")
def put_memory(context: Context, request: PutMemory) -> Plan:
    """Store a whole memory from a program, in place of any that has its id."""
    given = request.memory
    # The same rules as for a tool, so that no way in can store what another would refuse.
    limits.check_memory(given)
    checked = StoreMemory.parse({"title": given.title, "content": given.content})
    memory = given.model_copy(
        update={
            "id": given.id.strip() or str(uuid.uuid4()),
            "title": checked.title or title_from(checked.content),
            "content": checked.content,
        }
    )
    now = context.reader.now
    if current := context.reader.memories([memory.id]).get(memory.id):
        fields = {name: getattr(memory, name) for name in given.model_fields_set}
        if "context" in fields:
            path = memory.context and memory.context.project_path
            moved = path != (current.context and current.context.project_path)
            named = context.caller.named_project.name or None
            fields["project"] = named if moved else current.project
        if memory.context or "context" not in fields:
            ownership.check_sharing(current.model_copy(update=fields), current, context.caller)
        differing = {k: v for k, v in fields.items() if v != getattr(current, k)}
        change = edit(current, fields | update.outdated(current, differing), now)
        return change, Written(id=memory.id, changed=bool(change.memories))
    if request.must_exist:
        raise MemoryNotFoundError(given.id)
    memory = _placed(memory.model_copy(update={"updated_at": now, "version": 1}), context.caller)
    if (
        twin := None
        if given.id
        else _twin(context, memory, is_dated="valid_from" in given.model_fields_set)
    ):
        return Change(), Written(id=twin.id, changed=False)
    return Change(memories=[memory]), Written(id=memory.id)


@write(text=records.updated, records_checkout=True)
def update_memory(context: Context, request: UpdateMemory) -> Plan:
    """Change some fields of a memory, confirm or retire it, or end its links."""
    reader, now = context.reader, context.reader.now
    current = reader.memory(request.memory_id)
    if request.version not in (None, current.version):
        raise ConflictError(
            f"Memory {current.id} is at version {current.version}, not {request.version}, so "
            "nothing was changed. Read it again, and make your edit on what it says now.",
            {"version": current.version},
        )
    asked = request
    if request.end_relationships:
        asked = request.model_copy(update={"valid_until": None})
    change = update.revised(context, current, asked, confirms=bool(request.confirm))
    outdated = update.outdated(current, request.model_dump(exclude_none=True))
    own = (
        {link.id: link for link in reader.links_during([current.id])}
        if request.end_relationships
        else {}
    )
    for link_id in dict.fromkeys(request.end_relationships):
        if link_id not in own:
            raise RelationshipError(
                f"Relationship error: memory {current.id} has no relationship {link_id}. "
                "get_memory lists the ids of its relationships."
            )
        change.links += links.ended(own[link_id], now, request.valid_until)
    return change, Written(
        id=current.id,
        changed=bool(change.size),
        ended_links=[link.id for link in change.links],
        outdated=list(outdated),
        left_in_title=update.left_in_title(current, request),
        forbids=_stopped(change.memories[0]) if change.memories else [],
    )


@write(text=records.deleted)
def delete_memory(context: Context, request: DeleteMemory) -> Plan:
    """Delete a memory with its versions and links."""
    return Change(deleted=[context.reader.memory(request.memory_id).id]), Written(
        id=request.memory_id
    )


def _storer(context: Context, request: StoreMemory) -> Caller:
    """The caller, who is in no project if the memory is to have none."""
    if not request.no_project:
        return context.caller
    if context.caller.named_project:
        raise ValidationError("Validation error: give a project or no_project, and not both.")
    return context.caller.model_copy(update={"project": Project()})


def _stopped(memory: Memory) -> list[str]:
    return recognising.forbidden(memory) if recognising.is_vouched_for(memory) else []


def _drafted(request: StoreMemory, now: datetime) -> Memory:
    given = set("type content tags importance confidence valid_until scope pinned".split())
    return Memory(
        **request.model_dump(include=given),
        id=str(uuid.uuid4()),
        title=request.title or title_from(request.content),
        summary=request.summary or None,
        forbids=request.forbids or None,
        context=request.context,
        created_at=now,
        updated_at=now,
        valid_from=request.valid_from or now,
    )


def _placed(memory: Memory, caller: Caller) -> Memory:
    return ownership.owned(_in_project(memory, caller), None, caller)


def _in_project(memory: Memory, caller: Caller) -> Memory:
    """Give a memory the project that it names, or else the caller's."""
    context = memory.context_or_new()
    project = caller.project
    if path := context.project_path:
        project = caller.named_project or Project(path, (), path)
    if not project:
        return memory
    found = {"project_path": project.folder, **dict(caller.checkout)}
    context = context.model_copy(update={k: getattr(context, k) or v for k, v in found.items()})
    return memory.model_copy(update={"project": project.name, "context": context})


def _twin(context: Context, memory: Memory, *, is_dated: bool) -> Memory | None:
    """Find a current memory that this one repeats, field for field, in the same project."""
    keywords = context.workspace.store.keywords
    if memory.type is MemoryType.CONVERSATION or not keywords.is_sound:
        return None
    # Two checkouts of one project differ in their path and files, which makes no other memory.
    incidental = ["project_path", "file_digests"]
    if not context.caller.tenant:
        incidental.append("created_by")
    twins = [
        other
        for other in search.with_same_text(context.reader, memory, keywords.waiting)
        if says_the_same(
            _with_context_of(other, memory, incidental),
            memory.model_copy(update={"pinned": other.pinned, "merged_ids": other.merged_ids}),
        )
        and (not is_dated or other.valid_from == memory.valid_from)
    ]
    # Saying again what was once replaced is news: it has become true again.
    replaced = context.reader.superseded([twin.id for twin in twins])
    return next((twin for twin in twins if twin.id not in replaced), None)


def _with_context_of(memory: Memory, other: Memory, names: list[str]) -> Memory:
    if not memory.context or not other.context:
        return memory
    taken = {name: getattr(other.context, name) for name in names}
    return memory.model_copy(update={"context": memory.context.model_copy(update=taken)})
