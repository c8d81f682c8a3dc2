"""Keeps a tenant's writes within what its credential covers. Reads are limited by the queries."""

import hashlib
import uuid

from memorygraph.errors import AccessError
from memorygraph.models import commands, requests
from memorygraph.models.access import Identity, audience_of
from memorygraph.models.records import Change, Memory, MemoryContext
from memorygraph.models.results import Imported, Page
from memorygraph.operations.context import Caller, Workspace
from memorygraph.store.store import Store

_OWNERSHIP = ("tenant_id", "created_by", "visibility", "team_id")


def stamped(memory: Memory, who: Identity) -> Memory:
    """Give a new memory its tenant and its author, whatever it says of them itself."""
    context = memory.context or MemoryContext(timestamp=memory.created_at)
    team = context.team_id or (who.teams[0] if who.teams and context.visibility == "team" else None)
    owner = {"tenant_id": who.tenant, "created_by": who.user, "team_id": team}
    project = memory.project or next(iter(who.projects), None)
    return memory.model_copy(
        update={"context": context.model_copy(update=owner), "project": project}
    )


def confine(store: Store, who: Identity, change: Change) -> None:
    """Every write of a tenant passes here, between its planning and its commit."""
    ends = [end for link in change.links for end in link.ends]
    stored = store.memories([*(memory.id for memory in change.memories), *change.deleted, *ends])
    change.memories = [_owned(memory, stored.get(memory.id), who) for memory in change.memories]
    for memory in change.memories:
        if not {*audience_of(memory).values()} & {*who.sees()}:
            raise AccessError(
                f"Your credential covers the projects {who.projects or 'all'} and the teams "
                f"{who.teams or 'all'}, and could not read this memory. Give it one of them as its "
                "context's project_path or team_id, or make it private."
            )
    written = {memory.id: memory for memory in change.memories}
    known = stored | written
    change.versions = [version for version in change.versions if version.memory.id in written]
    change.deleted = [key for key in change.deleted if key in stored]
    change.links = [link for link in change.links if known.keys() >= {*link.ends}]
    change.deleted_links = [*store.links([link.id for link in change.deleted_links]).values()]
    change.settings = {}
    readers = {k.id: {audience_of(known[end])["audience"] for end in k.ends} for k in change.links}
    for link in change.links:
        # A link must not name a successor that some of its readers may not know of.
        later = readers.get(link.properties.invalidated_by or "", set())
        if not later <= readers[link.id] | {f"{who.tenant}/public/"}:
            link.properties.invalidated_by = None


def localise(store: Store, who: Identity, request: requests.Request) -> None:
    """Give the ids that a tenant has chosen a space of their own.

    Otherwise an id could collide with a hidden one, and so betray or overwrite it.
    """
    if isinstance(request, commands.ImportRecords):
        renamed = _rename(store, who, request.records)
        request.given_fields = {renamed.get(k, k): v for k, v in request.given_fields.items()}
        request.assumed = [renamed.get(key, key) for key in request.assumed]
        request.records.memories = _as_owned(store, who, request.records.memories)
    elif isinstance(request, commands.ApplyChange):
        renamed = _rename(store, who, request.change)
        request.change.memories = _as_owned(store, who, request.change.memories)
        request.vectors = {renamed.get(key, key): found for key, found in request.vectors.items()}
    elif isinstance(request, requests.PutMemory) and request.memory.id and not request.must_exist:
        request.memory.id = request.memory.id.strip()
        _rename(store, who, Change.model_construct(memories=[request.memory]))


def as_stored(_: Workspace, __: Caller, request: commands.ApplyChange) -> Page:
    """Give records back as `localise` has left them, so that a migration can verify its copy."""
    return Page(records=request.change, model=request.model, vectors=request.vectors)


def assign(store: Store, _: Caller, request: commands.AssignTenant) -> tuple[Change, Imported]:
    """Give memories that have no tenant one, or take every tenant away. This is no edit."""
    changed = []
    for memory in store.memories(request.ids).values():
        context = memory.context or MemoryContext(timestamp=memory.created_at)
        if bool(context.tenant_id) != bool(request.tenant_id):
            update = {"tenant_id": request.tenant_id, "visibility": request.visibility}
            if request.visibility == "private" and not context.created_by:
                update["created_by"] = request.user or context.user_id
            changed.append(memory.model_copy(update={"context": context.model_copy(update=update)}))
    return Change(memories=changed), Imported(updated_memories=len(changed))


def _as_owned(store: Store, who: Identity, memories: list[Memory]) -> list[Memory]:
    stored = store.memories(memory.id for memory in memories)
    return [_owned(memory, stored.get(memory.id), who) for memory in memories]


def _owned(memory: Memory, before: Memory | None, who: Identity) -> Memory:
    if not before or not before.context:
        return stamped(memory, who)
    # Only its author, or an admin, may change who can see it.
    may_share = memory.context and (before.context.created_by == who.user or who.may("admin"))
    kept = {name: getattr(before.context, name) for name in _OWNERSHIP[: 2 if may_share else 4]}
    context = (memory.context or before.context).model_copy(update=kept)
    project = (may_share and memory.project) or before.project
    return memory.model_copy(update={"context": context, "project": project})


def _rename(store: Store, who: Identity, change: Change) -> dict[str, str]:
    prefix = hashlib.sha256(f"{who.tenant}/{who.user}".encode()).hexdigest()[:8]

    def own(key: str) -> str:
        mixed = str(uuid.uuid5(uuid.NAMESPACE_URL, ascii([who.tenant, who.user, key])))
        return key if key.startswith(prefix) or not key else prefix + mixed[8:]

    ids = {*(m.id for m in change.memories), *(end for link in change.links for end in link.ends)}
    renamed = {key: own(key) for key in ids - store.titles([], also=ids).keys()}
    for memory in [*change.memories, *(version.memory for version in change.versions)]:
        memory.id = renamed.get(memory.id, memory.id)
    named = {
        key for link in change.links for key in (link.id, link.properties.invalidated_by) if key
    }
    hidden = named - store.links(sorted(named)).keys()
    for link in change.links:
        link.from_memory_id, link.to_memory_id = (renamed.get(end, end) for end in link.ends)
        link.id = own(link.id) if link.id in hidden else link.id
        if link.properties.invalidated_by in hidden:
            link.properties.invalidated_by = own(link.properties.invalidated_by)
    return renamed
