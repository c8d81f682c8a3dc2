"""Plans the writes to memories. A plan is a change and its answer; the service commits it."""

import uuid
from datetime import datetime

from memorygraph.errors import MemoryNotFoundError, RelationshipError, ValidationError
from memorygraph.models.kinds import MemoryType
from memorygraph.models.records import Change, Memory, MemoryContext, Version, title_from
from memorygraph.models.requests import DeleteMemory, NewLink, PutMemory, StoreMemory, UpdateMemory
from memorygraph.models.results import Written
from memorygraph.operations import links, tenancy
from memorygraph.operations.context import Caller, Workspace
from memorygraph.search import graph
from memorygraph.store.store import PRESENT, Store

Plan = tuple[Change, Written]

# Two memories that differ only in these say the same.
_BOOKKEEPING = {
    **dict.fromkeys(("id", "created_at", "updated_at", "valid_from", "version"), True),
    "context": {"timestamp", "git_branch", "git_commit"},
}


def store_memory(store: Store, caller: Caller, request: StoreMemory) -> Plan:
    now = store.now()
    memory = Memory(
        **request.model_dump(include={"type", "content", "tags", "importance"}),
        id=str(uuid.uuid4()),
        title=request.title or title_from(request.content),
        summary=request.summary or None,
        context=request.context,
        created_at=now,
        updated_at=now,
        valid_from=request.valid_from or now,
    )
    memory = _placed(memory, caller)
    twin = _twin(store, memory, dated=request.valid_from is not None)
    change = Change(memories=[memory])
    if twin:
        # Saying it again vouches for it, with its files as they are now.
        is_stale = (
            twin.context
            and memory.context
            and twin.context.file_digests != memory.context.file_digests
        )
        change = edit(twin, {"context": memory.context} if is_stale else {}, now)
    source = twin or memory
    wanted = [*request.links]
    if request.supersedes:
        wanted.append(NewLink(type="REPLACES", to=request.supersedes))
    targets = store.memories(link.to for link in wanted)
    held = {(link.type, link.ends) for link in store.links_at([twin.id] if twin else [], PRESENT)}
    for asked in wanted:
        if asked.to not in targets:
            raise RelationshipError(f"Relationship error: {links.missing(asked.to)}")
        link = links.new(source.id, asked.to, asked.type, now, memory.valid_from)
        if (link.type, link.ends) not in held:
            held.add((link.type, link.ends))
            if not caller.allow_cycles:
                links.refuse_cycle(store, link, change.links)
            change.links.append(link)
    return change, Written(
        id=source.id, changed=not twin, created_links=[k.id for k in change.links]
    )


def point_out_similar(space: Workspace, _: StoreMemory, change: Change, written: Written) -> None:
    linked = {end for link in change.links for end in link.ends}
    for memory in change.memories if written.changed else ():
        if memory.type is not MemoryType.CONVERSATION:
            written.similar = space.similar.to(memory, linked)


def put_memory(store: Store, caller: Caller, request: PutMemory) -> Plan:
    given = request.memory
    # The same rules as for a tool, so that no way in can store what another would refuse.
    checked = StoreMemory.parse(
        given.model_dump(mode="json", include=set(StoreMemory.model_fields))
    )
    if given.id:
        DeleteMemory.parse({"memory_id": given.id})
    memory = given.model_copy(
        update={
            "id": given.id.strip() or str(uuid.uuid4()),
            "title": checked.title or title_from(checked.content),
            "content": checked.content,
        }
    )
    now = store.now()
    if current := store.memories([memory.id]).get(memory.id):
        fields = {name: getattr(memory, name) for name in given.model_fields_set}
        if "context" in fields:
            path = memory.context and memory.context.project_path
            moved = path != (current.context and current.context.project_path)
            fields["project"] = next(iter(caller.named_project), None) if moved else current.project
        change = edit(current, fields, now)
        return change, Written(id=memory.id, changed=bool(change.memories))
    if request.must_exist:
        raise MemoryNotFoundError(given.id)
    memory = _placed(memory.model_copy(update={"updated_at": now, "version": 1}), caller)
    if twin := None if given.id else _twin(store, memory, "valid_from" in given.model_fields_set):
        return Change(), Written(id=twin.id, changed=False)
    return Change(memories=[memory]), Written(id=memory.id)


def update_memory(store: Store, caller: Caller, request: UpdateMemory) -> Plan:
    if request.valid_until and not request.end_relationships:
        raise ValidationError(
            "Validation error: valid_until is when the links in end_relationships stopped being "
            "true. Name those links, or store a new memory with `supersedes` to retire this one."
        )
    current = store.memory(request.memory_id)
    fields = request.model_dump(
        include={"title", "content", "summary", "tags", "importance"}, exclude_none=True
    )
    if "summary" in fields:
        fields["summary"] = fields["summary"] or None
    if request.content and current.context and caller.checkout.file_digests:
        # Whoever rewrites a memory has looked at its files as they are now.
        fields["context"] = current.context.model_copy(update=dict(caller.checkout))
    now = store.now()
    change = edit(current, fields, now)
    own = (
        {link.id: link for link in store.links_during([current.id])}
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
    changed = bool(change.memories or change.links)
    return change, Written(id=current.id, changed=changed, ended_links=[k.id for k in change.links])


def delete_memory(store: Store, _: Caller, request: DeleteMemory) -> Plan:
    return Change(deleted=[store.memory(request.memory_id).id]), Written(id=request.memory_id)


def edit(current: Memory, fields: dict[str, object], now: datetime) -> Change:
    """Change some fields and keep the version before. An edit that changes nothing is empty."""
    kept = {"id", "created_at", "updated_at", "version"}
    edited = current.model_copy(update={k: v for k, v in fields.items() if k not in kept})
    if _says_the_same(edited, current) and edited.valid_from == current.valid_from:
        return Change()
    edited.updated_at, edited.version = now, current.version + 1
    version = Version(memory=current, replaced_at=now, changed=edited.differences(current))
    return Change(memories=[edited], versions=[version])


def _placed(memory: Memory, caller: Caller) -> Memory:
    memory = _in_project(memory, caller)
    return tenancy.stamped(memory, caller.tenant) if caller.tenant else memory


def _in_project(memory: Memory, caller: Caller) -> Memory:
    """Give a memory the project that it names, or else the caller's."""
    context = memory.context or MemoryContext(timestamp=memory.created_at)
    names = (
        caller.named_project or [context.project_path] if context.project_path else caller.project
    )
    if not names:
        return memory
    found = {"project_path": names[-1], **dict(caller.checkout)}
    context = context.model_copy(update={k: getattr(context, k) or v for k, v in found.items()})
    return memory.model_copy(update={"project": names[0], "context": context})


def _twin(store: Store, memory: Memory, dated: bool) -> Memory | None:
    """Find a current memory that this one repeats, field for field, in the same project."""
    if memory.type is MemoryType.CONVERSATION:
        return None
    twins = [
        other
        for other in store.with_same_text(memory)
        if _says_the_same(_with_path_of(other, memory), memory)
        and (not dated or other.valid_from == memory.valid_from)
    ]
    # Saying again what was once replaced is news: it has become true again.
    replaced = graph.replaced(store, [twin.id for twin in twins])
    return next((twin for twin in twins if twin.id not in replaced), None)


def _with_path_of(memory: Memory, other: Memory) -> Memory:
    """Two checkouts of one project differ in their path and files, which makes no other memory."""
    if not memory.context or not other.context:
        return memory
    own = {name: getattr(other.context, name) for name in ("project_path", "file_digests")}
    context = memory.context.model_copy(update=own)
    return memory.model_copy(update={"context": context})


def _says_the_same(one: Memory, other: Memory) -> bool:
    return one.model_dump(exclude=_BOOKKEEPING) == other.model_dump(exclude=_BOOKKEEPING)  # type: ignore[arg-type]
