"""Steps that go over a whole store."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from memorygraph.backup import repairing
from memorygraph.client import connection
from memorygraph.client.client import Client
from memorygraph.errors import ConfigurationError, MemoryNotFoundError
from memorygraph.importers import files
from memorygraph.settings import Settings


def repair(client: Client, progress: Callable[[int], None]) -> tuple[Path | None, list[str]]:
    """Set the store aside and rebuild it. Give where the old one went, and what was lost."""
    with connection.alone(_embedded(client.settings)):
        return repairing.repair(client.settings, progress)


def compact(client: Client) -> None:
    """Copy the store into a new file, which has no dead space and nothing that was deleted."""
    _embedded(client.settings)
    client.call("compact")


def purge(client: Client, memory_id: str) -> str:
    """Delete a memory so that nothing can bring it back, and give its whole id."""
    if client.settings.location.engine == "cloud":
        raise ConfigurationError(
            "Only the operator of a team server can purge. Nothing was deleted. Ask them to run "
            "this command on the server's machine."
        )
    # It may have been deleted or merged earlier, and still be in the backups.
    with suppress(MemoryNotFoundError):
        memory_id = client.call("delete_memory", {"memory_id": memory_id})["id"]
    return str(client.call("purge", {"memory_id": memory_id})["id"])


def unpurged(settings: Settings) -> list[Path]:
    """List the files that a purge leaves as they are, and that may hold a copy."""
    if not settings.location.path:
        return []
    file, folder = settings.location.file, settings.backup_dir
    others = [*file.parent.glob(f"{file.name}.damaged-*"), *folder.parent.glob(f"{folder.name}.*")]
    originals = {settings.sqlite_path, settings.location.path or file} - {file}
    return others + [path for path in originals if path.exists()]


def assign_tenant(client: Client, owner: Mapping[str, object], *, dry_run: bool) -> int:
    """Give an owner to each memory without a tenant. With no owner, take every tenant away."""
    client.call("assign_tenant", {"ids": [], **owner})
    count = 0
    for page in files.pages(client):
        ids = [
            m.id for m in page.memories if bool(m.context and m.context.tenant_id) != bool(owner)
        ]
        count += len(ids)
        if not dry_run:
            client.call("assign_tenant", {"ids": ids, **owner})
    return count


def _embedded(settings: Settings) -> Settings:
    if not settings.location.path:
        raise ConfigurationError(
            f"This works on an embedded store. For {settings.location.shown}, use its own tools."
        )
    return settings
