"""Who may see a memory.

A memory with a tenant has a `circle`, such as `acme/team`, and an `audience` within it, such as
`acme/team/payments`. A credential is a list of such names, and the queries let through the
memories that have either name in that list.
"""

from memorygraph.models.records import Memory


def audience_of(memory: Memory) -> dict[str, str | None]:
    """Give a memory's `audience` and `circle`."""
    context = memory.context
    if not context or not context.tenant_id:
        return {"audience": None, "circle": None}
    holders = {"private": context.created_by, "project": memory.project, "team": context.team_id}
    circle = f"{context.tenant_id.replace('/', '%2F')}/{context.visibility}"
    return {"audience": f"{circle}/{holders.get(context.visibility) or ''}", "circle": circle}
