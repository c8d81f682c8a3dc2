"""Whose a memory is. That follows from the credential, whatever the memory says of itself."""

import json

from memorygraph.errors import AccessError, ValidationError
from memorygraph.models.access import audience_of
from memorygraph.models.records import KEPT, Memory, Version
from memorygraph.operations.runtime.context import Caller


def user_of(caller: Caller) -> str | None:
    return caller.identity.user if caller.identity else None


def own_settings(caller: Caller) -> str:
    """How the names of the caller's own settings begin. Nobody else reads those."""
    who = caller.identity
    return f"{KEPT}own:{json.dumps([who.tenant, who.user] if who else [])}:"


def tenants_settings(caller: Caller) -> str:
    """How the names of the own settings of everyone who shares the caller's memories begin."""
    who = caller.tenant
    return f'{KEPT}own:["{who.tenant}", ' if who else f"{KEPT}own:"


def is_author(memory: Memory, caller: Caller) -> bool:
    return bool(memory.context and memory.context.created_by == user_of(caller))


def owned(memory: Memory, before: Memory | None, caller: Caller) -> Memory:
    """Give a memory as the caller may write it: as a new one, or over the one `before`."""
    if not caller.identity:
        return memory
    if memory.version > 1 or memory.updated_by:
        memory = memory.model_copy(update={"updated_by": caller.identity.user})
    return _kept(memory, before, caller) if before else _stamped(memory, caller)


def owned_version(version: Version, before: Memory | None, caller: Caller) -> Version:
    changed = [name for name in dict.fromkeys(version.changed) if name in Memory.model_fields]
    return version.model_copy(
        update={"memory": owned(version.memory, before, caller), "changed": changed}
    )


def check_sharing(wanted: Memory, before: Memory, caller: Caller) -> None:
    """Refuse an edit of who may see a memory, if `owned` would not let it through."""
    allowed = owned(wanted, before, caller)
    if _sharing(allowed) == _sharing(wanted):
        return
    if _sharing(allowed) == _sharing(before) and not _may_share(before, caller):
        raise AccessError(
            f"Only the author of memory {before.id}, or an admin, may change its project, scope, "
            "visibility or team."
        )
    if wanted.scope == "user" and _visibility(wanted) != _visibility(before):
        raise ValidationError(
            "Validation error: a memory with the scope user is private. To share it, give it the "
            "scope project."
        )


def check_covered(memory: Memory, caller: Caller) -> None:
    """Nobody may write what they could not read."""
    if (who := caller.tenant) and not {*audience_of(memory).values()} & {*who.sees()}:
        raise AccessError(
            f"Your credential covers the projects {who.projects or 'all'} and the teams "
            f"{who.teams or 'all'}, and could not read this memory. Give it one of them as its "
            "context's project_path or team_id, or make it private."
        )


def _stamped(memory: Memory, caller: Caller) -> Memory:
    context = memory.context_or_new().model_copy()
    context.created_by, project = user_of(caller), memory.project
    if who := caller.tenant:
        context.tenant_id = who.tenant
        if memory.scope == "user":
            context.visibility = "private"
        if context.visibility == "team" and who.teams:
            context.team_id = context.team_id or who.teams[0]
        project = project or next(iter(who.projects), None)
    return memory.model_copy(update={"context": context, "project": project})


def _kept(memory: Memory, before: Memory, caller: Caller) -> Memory:
    """The author and the tenant never change. Only the author, or an admin, may share or hide."""
    old = before.context_or_new()
    kept, project = ["tenant_id", "created_by"], memory.project
    scope = memory.scope
    if caller.tenant:
        if not memory.context or not _may_share(before, caller):
            kept += ["visibility", "team_id"]
            project, scope = before.project, before.scope
        project = project or before.project
    if not memory.context and not before.context:
        return memory
    context = (memory.context or old).model_copy(update={name: getattr(old, name) for name in kept})
    if caller.tenant and scope == "user":
        context.visibility = "private"
    return memory.model_copy(update={"context": context, "project": project, "scope": scope})


def _may_share(memory: Memory, caller: Caller) -> bool:
    return is_author(memory, caller) or not caller.tenant or caller.tenant.may("admin")


def _sharing(memory: Memory) -> tuple[str | None, ...]:
    team = memory.context.team_id if memory.context else None
    return memory.project, memory.scope, _visibility(memory), team or None


def _visibility(memory: Memory) -> str:
    return memory.context.visibility if memory.context else "project"
