"""Who may see a memory.

A memory with a tenant has a `circle`, such as `acme/team`, and an `audience` within it, such as
`acme/team/payments`. A credential is a list of such names, and the queries let through the
memories that have either name in that list.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from memorygraph.models.fields import Id, Instant
from memorygraph.models.records import KEPT, Memory

# A key is kept in the setting of this name, followed by the hash of its secret.
KEY_SETTING = f"{KEPT}key:"


def audience_of(memory: Memory) -> dict[str, str | None]:
    """Give a memory's `audience` and `circle`."""
    context = memory.context
    if not context or not context.tenant_id:
        return {"audience": None, "circle": None}
    holders = {"private": context.created_by, "project": memory.project, "team": context.team_id}
    circle = f"{context.tenant_id.replace('/', '%2F')}/{context.visibility}"
    return {"audience": f"{circle}/{holders.get(context.visibility) or ''}", "circle": circle}


ROLES = ("reader", "writer", "admin")
TenantId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]


class Identity(BaseModel):
    """Whom a key or a token stands for. Naming no teams, or no projects, covers them all."""

    tenant: TenantId = "default"
    user: Id
    role: Literal["reader", "writer", "admin"] = "reader"
    teams: list[Id] = []
    projects: list[Id] = []

    def sees(self) -> list[str]:
        """The circles and audiences that it is in."""
        names = ["public", f"private/{self.user}"]
        for circle, holders in (("project", self.projects), ("team", self.teams)):
            names += [f"{circle}/{holder}" for holder in holders] or [circle]
        return [f"{self.tenant}/{name}" for name in names]

    def may(self, role: str) -> bool:
        """Whether its role is at least this one. No credential is the operator."""
        return role in ROLES and ROLES.index(self.role) >= ROLES.index(role)


class Key(Identity):
    """What is kept of an API key, under the hash of its secret."""

    id: str
    created_at: Instant
    revoked_at: Instant | None = None
