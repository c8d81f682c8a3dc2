"""What an operation works with: the open store, and who is asking."""

from dataclasses import dataclass

from pydantic import BaseModel

from memorygraph.backup.backups import Backups
from memorygraph.models.access import Identity
from memorygraph.search.similar import Similar
from memorygraph.search.vectors import Vectors
from memorygraph.store.store import Store
from memorygraph.sync.worker import Sync


class Checkout(BaseModel):
    """The state of the caller's working copy, which a new memory records."""

    git_branch: str | None = None
    git_commit: str | None = None
    file_digests: dict[str, str] = {}


class Caller(BaseModel):
    """What a client says about itself with each request. Windows on one store may differ."""

    # The names of the project that it runs in, and of the one that its arguments name.
    project: list[str] = []
    named_project: list[str] = []
    # The folder that it runs in, if that is on the service's machine, and what is found there.
    folder: str | None = None
    checkout: Checkout = Checkout()
    # Set by `memorygraph serve`, from the credential. Without it, the caller is the operator.
    identity: Identity | None = None
    multi_tenant: bool = False
    redacts: bool = False
    allow_cycles: bool = False
    embeddings: bool = False
    embedding_model: str | None = None

    @property
    def tenant(self) -> Identity | None:
        """The identity, if it limits what the caller sees."""
        return self.identity if self.multi_tenant else None


@dataclass(frozen=True)
class Workspace:
    """An open store with its helpers."""

    store: Store
    backups: Backups | None
    sync: Sync | None
    vectors: Vectors
    similar: Similar
    db_path: str
    notices: list[str]
