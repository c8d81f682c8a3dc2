"""Owns one store and runs the operations on it."""

import logging
from collections.abc import Mapping
from typing import Any

from memorygraph import errors
from memorygraph.errors import ValidationError
from memorygraph.models.kinds import MemoryType, suggestion
from memorygraph.models.records import Change
from memorygraph.models.requests import Request, StoreMemory
from memorygraph.models.results import Result, Written
from memorygraph.search.similar import Similar
from memorygraph.search.vectors import Vectors
from memorygraph.service import bulk
from memorygraph.service.context import Caller, Workspace
from memorygraph.service.operations import OPERATIONS, Read, Write
from memorygraph.settings import Settings
from memorygraph.store.store import Store

# After this many writes, a quiet moment is used to tidy up.
REST_AFTER_WRITES = 50

log = logging.getLogger(__name__)


class Service:
    """Safe to call from many threads. Operations run one at a time, so each sees a whole state."""

    def __init__(self, settings: Settings) -> None:
        store = Store.open(settings.location)
        try:
            is_default = settings.location.engine == "ladybugdb"
            notices = bulk.bring_in_original(store, settings.sqlite_path) if is_default else []
        except BaseException:
            store.close()
            raise
        vectors = Vectors(store, settings.home / "models")
        self.space = Workspace(store, vectors, Similar(store), settings.location.shown, notices)
        self._rested_at = store.sequence

    def answer(self, message: Mapping[str, Any]) -> dict[str, Any]:
        """Wrap the outcome of `handle` as `wire` carries it."""
        try:
            return {"result": self.handle(message)}
        except errors.MemoryGraphError as error:
            return {"error": errors.to_wire(error)}

    def handle(self, message: Mapping[str, Any]) -> Any:
        """Answer a message of `wire`, as data or as text for an agent. A greeting has no answer."""
        caller = Caller.model_validate(message["caller"])
        if "operation" not in message:
            # The model of the latest window to connect wins, so windows do not take turns.
            return self.space.vectors.want(caller.embedding_model) if caller.embeddings else None
        name, arguments = message["operation"], message["arguments"]
        result = self.call(name, arguments, caller, message["id"])
        if not message["as_text"]:
            return result.model_dump(mode="json")
        operation = OPERATIONS[name]
        return "\n".join([operation.text(result), *operation.request.unknown(arguments)])

    def call(
        self, name: str, arguments: Mapping[str, Any], caller: Caller, request_id: str
    ) -> Result:
        """Run an operation. When this returns, its write is committed."""
        if name not in OPERATIONS:
            raise ValidationError(f"Unknown tool: {name[:100]!r}.{suggestion(name, OPERATIONS)}")
        operation, store = OPERATIONS[name], self.space.store
        request = operation.request.parse(arguments)
        if isinstance(operation, Read) and operation.aside:
            return operation.answer(self.space, caller, request)
        if name == "recall_memories" and caller.embeddings:
            self.space.vectors.await_fresh()
        with store.db.lock:
            while operation.uses_index and store.keywords.catch_up():
                pass
            if isinstance(operation, Write):
                return self._commit(operation, request, caller, request_id)
            return operation.answer(self.space, caller, request)

    def use_quiet_moment(self) -> None:
        """Do a little of the work that no request should have to wait for."""
        store = self.space.store
        with store.db.lock:
            writes = store.sequence + self.space.vectors.batches
            if store.keywords.behind:
                store.keywords.catch_up()
            elif writes - self._rested_at >= REST_AFTER_WRITES and not self.space.vectors.is_busy:
                self._rested_at = writes
                store.rest()

    def close(self) -> None:
        """Close the store, once the operation under way has ended."""
        with self.space.store.db.lock:
            self.space.vectors.close()
            self.space.store.close()

    def _commit(
        self, operation: Write, request: Request, caller: Caller, request_id: str
    ) -> Result:
        store = self.space.store
        change = Change()

        def plan() -> tuple[Change, str]:
            nonlocal change
            change, result = operation.plan(store, caller, request)
            return change, result.model_dump_json()

        result = operation.result.model_validate_json(store.commit(request_id, plan))
        if isinstance(request, StoreMemory) and isinstance(result, Written):
            linked = {end for link in change.links for end in link.ends}
            try:
                for memory in change.memories:
                    if memory.type is not MemoryType.CONVERSATION:
                        result.similar = self.space.similar.to(memory, linked)
            except Exception:
                # The write stands, and the caller must hear that it does.
                log.exception("Looking for near matches failed")
        return result
