"""Owns one store and runs the operations on it."""

import logging
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

from memorygraph import errors
from memorygraph.backup import rebuilding
from memorygraph.backup.opening import open_store
from memorygraph.models.kinds import suggestion
from memorygraph.models.records import Change
from memorygraph.models.requests import Request
from memorygraph.models.results import Result
from memorygraph.operations import bulk, team, tenancy
from memorygraph.operations.context import Caller, Workspace
from memorygraph.operations.table import OPERATIONS, REDACTED, ROLE_FOR, Read, Write
from memorygraph.search.similar import Similar
from memorygraph.search.vectors import Vectors
from memorygraph.settings import Settings
from memorygraph.store.keywords import INLINE_LIMIT
from memorygraph.sync.worker import Sync
from memorygraph.text import secrets

# After this many writes, a quiet moment is used to tidy up. Without one, after this many more.
REST_AFTER_WRITES = 50
BUSY_REST_AFTER_WRITES = 2000

log = logging.getLogger(__name__)


class Service:
    """Safe to call from many threads. Operations run one at a time, so each sees a whole state.

    Once it `is_spent`, the engine's state is unknown, and a new process must open the store.
    """

    def __init__(self, settings: Settings) -> None:
        self._location = settings.location
        store, backups = open_store(settings)
        vectors = Vectors(store, settings.home / "models")
        sync = self.sync = Sync(store, self._location) if self._location.engine == "turso" else None
        self.space = Workspace(
            store, backups, sync, vectors, Similar(store), self._location.shown, []
        )
        self._rested_at = store.sequence
        self.is_spent = self.wants_compacting = False
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            if self._location.engine == "ladybugdb":
                notices = bulk.bring_in_original(store, settings.sqlite_path, settings.home)
                self.space.notices.extend(notices)
            if sync:
                sync.start()
            on_failure.pop_all()

    @property
    def is_working(self) -> bool:
        """Whether a snapshot is being taken."""
        return bool(self.space.backups and self.space.backups.is_working)

    def answer(self, message: Mapping[str, Any]) -> dict[str, Any]:
        """Wrap the outcome of `handle` as `wire` carries it."""
        try:
            return self.handle(message)
        except errors.MemoryGraphError as error:
            if isinstance(error, errors.BackendError) and self._location.path:
                self.is_spent = True
                error.message += " If this goes on, run `memorygraph doctor`."
            return {"error": errors.to_wire(error)}

    def handle(self, message: Mapping[str, Any]) -> dict[str, Any]:
        """Answer a message of `wire`, as data or as text for an agent. A greeting has no answer."""
        caller = Caller.model_validate(message["caller"])
        if "operation" not in message:
            if caller.embeddings:
                # The model of the latest window to connect wins, so windows do not take turns.
                self.space.vectors.want(caller.embedding_model)
            return {"result": None}
        name, arguments = message["operation"], message["arguments"]
        result = self.call(name, arguments, caller, message["id"])
        files = {
            memory.id: memory.context.file_digests or dict.fromkeys(memory.context.files_involved)
            for memory in result.shown()
            if memory.context and memory.context.files_involved and memory.project in caller.project
        }
        if not message["as_text"]:
            return {"result": result.model_dump(mode="json"), "files": files}
        lines = [OPERATIONS[name].text(result), *OPERATIONS[name].request.unknown(arguments)]
        return {"result": "\n".join(lines), "files": files}

    def call(
        self, name: str, arguments: Mapping[str, Any], caller: Caller, request_id: str
    ) -> Result:
        """Run an operation. When this returns, its write is committed."""
        if name not in OPERATIONS:
            hint = suggestion(name, OPERATIONS)
            raise errors.ValidationError(f"Unknown tool: {name[:100]!r}.{hint}")
        if caller.identity and not caller.identity.may(ROLE_FOR[name]):
            raise errors.AccessError(
                f"{name} needs the role {ROLE_FOR[name]}, and yours is {caller.identity.role}."
            )
        operation, store = OPERATIONS[name], self.space.store
        request = operation.request.parse(arguments)
        kinds: list[str] = []
        if caller.redacts and name in REDACTED:
            clean = secrets.redacted(dict(arguments), kinds)
            request = operation.request.parse(clean) if kinds else request
        if isinstance(operation, Read) and operation.aside:
            return operation.answer(self.space, caller, request)
        if name == "recall_memories" and caller.embeddings:
            self.space.vectors.await_fresh()
        self.space.vectors.give_way()
        with store.db.seeing(caller.tenant.sees() if caller.tenant else None):
            if operation.uses_index:
                store.keywords.finish()
            if caller.tenant:
                tenancy.localise(store, caller.tenant, request)
            if isinstance(operation, Read):
                return operation.answer(self.space, caller, request)
            result = self._commit(name, operation, request, caller, request_id)
        if self.sync:
            self.sync.await_push()
        return result.model_copy(update={"redacted": kinds}) if kinds else result

    def use_quiet_moment(self) -> None:
        """Do a little of the work that no request should have to wait for."""
        store = self.space.store
        with store.db.lock:
            if store.keywords.behind:
                store.keywords.catch_up()
            elif not self.space.vectors.is_busy:
                self._tidy(is_quiet=True)

    def close(self, *, may_compact: bool = False) -> None:
        """Close the store, once the operation under way has ended."""
        space = self.space
        if self.sync:
            self.sync.stop()
        with space.store.db.lock:
            space.vectors.close()
            try:
                if may_compact and (self.wants_compacting or self._is_bloated(in_use=False)):
                    rebuilding.compact(self._location, space.store)
            finally:
                space.store.close()
                if space.backups:
                    space.backups.journal.close()

    def _is_bloated(self, *, in_use: bool) -> bool:
        return bool(self.space.backups) and rebuilding.is_bloated(self.space.store, in_use=in_use)

    def _tidy(self, *, is_quiet: bool) -> None:
        store, backups = self.space.store, self.space.backups
        writes = store.sequence + self.space.vectors.batches
        if writes - self._rested_at >= (REST_AFTER_WRITES if is_quiet else BUSY_REST_AFTER_WRITES):
            self._rested_at = writes
            store.rest()
            self.wants_compacting = self._is_bloated(in_use=True)
        if backups:
            backups.take_if_due(store, is_quiet=is_quiet)

    def _commit(
        self, name: str, operation: Write, request: Request, caller: Caller, request_id: str
    ) -> Result:
        store, change = self.space.store, Change()

        def plan() -> tuple[Change, str]:
            nonlocal change
            change, result = operation.plan(store, caller, request)
            if caller.tenant:
                tenancy.confine(store, caller.tenant, change)
            team.log_change(store, caller, name, change)
            return change, result.model_dump_json()

        if who := caller.identity:
            # Nobody can ask for the answer to someone else's request.
            request_id = f"{who.tenant}/{who.user}/{name}/{request_id}"
        result = operation.result.model_validate_json(store.commit(request_id, plan))
        try:
            if operation.afterwards:
                operation.afterwards(self.space, request, change, result)
            # A snapshot in the middle of an import would be out of date before it was done.
            if change.size <= INLINE_LIMIT:
                self._tidy(is_quiet=False)
        except Exception:
            # The write stands, and the caller must hear that it does.
            log.exception("The step after a write failed")
        return result
