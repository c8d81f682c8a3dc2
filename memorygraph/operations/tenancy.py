"""Gives tenants ids of their own, and gives memories a tenant. The queries limit what they read."""

import hashlib
import uuid
from typing import TypeVar

from memorygraph.models import commands, requests
from memorygraph.models.access import Identity
from memorygraph.models.records import Change
from memorygraph.models.results import Imported
from memorygraph.operations.runtime.context import Context
from memorygraph.operations.runtime.registry import write
from memorygraph.store.reader import Reader

Asked = TypeVar("Asked", bound=requests.Request)


@write("operator")
def assign_tenant(context: Context, request: commands.AssignTenant) -> tuple[Change, Imported]:
    """Give memories that have no tenant one, or take every tenant away. This is no edit."""
    changed = []
    for memory in context.reader.memories(request.ids).values():
        own = memory.context_or_new()
        if bool(own.tenant_id) != bool(request.tenant_id):
            update = {"tenant_id": request.tenant_id, "visibility": request.visibility}
            if request.visibility == "private" and not own.created_by:
                update["created_by"] = request.user or own.user_id
            changed.append(memory.model_copy(update={"context": own.model_copy(update=update)}))
    return Change(memories=changed), Imported(updated_memories=len(changed))


def localised(context: Context, request: Asked) -> Asked:
    """Give the ids that a tenant has chosen a space of their own.

    Otherwise an id could collide with a hidden one, and so betray or overwrite it.
    """
    if not (who := context.caller.tenant):
        return request
    request = request.model_copy(deep=True)
    if isinstance(request, commands.ImportRecords):
        renamed = rename(context.reader, who, request.records)
        request.given_fields = {renamed.get(k, k): v for k, v in request.given_fields.items()}
        request.assumed = [renamed.get(key, key) for key in request.assumed]
    elif isinstance(request, commands.ApplyChange):
        rename(context.reader, who, request.change)
    elif isinstance(request, requests.PutMemory) and not request.must_exist:
        request.memory.id = request.memory.id.strip()
        rename(context.reader, who, Change.model_construct(memories=[request.memory]))
    return request


def own_id(who: Identity, key: str) -> str:
    """The id under which a tenant's record is stored, given the one that it chose."""
    prefix = hashlib.sha256(f"{who.tenant}/{who.user}".encode()).hexdigest()[:8]
    mixed = str(uuid.uuid5(uuid.NAMESPACE_URL, ascii([who.tenant, who.user, key])))
    return key if key.startswith(prefix) or not key.strip() else prefix + mixed[8:]


def rename(reader: Reader, who: Identity, change: Change) -> dict[str, str]:
    """Replace the ids that the tenant cannot see, and give the memories' new ids by the old."""
    ids = {*(m.id for m in change.memories), *(end for link in change.links for end in link.ends)}
    renamed = {key: own_id(who, key) for key in ids - reader.titles([], also=ids).keys()}
    for memory in [*change.memories, *(version.memory for version in change.versions)]:
        memory.id = renamed.get(memory.id, memory.id)
    named = {
        key for link in change.links for key in (link.id, link.properties.invalidated_by) if key
    }
    hidden = named - reader.links(sorted(named)).keys()
    for link in change.links:
        link.from_memory_id, link.to_memory_id = (renamed.get(end, end) for end in link.ends)
        link.id = own_id(who, link.id) if link.id in hidden else link.id
        if link.properties.invalidated_by in hidden:
            link.properties.invalidated_by = own_id(who, link.properties.invalidated_by)
    return renamed
