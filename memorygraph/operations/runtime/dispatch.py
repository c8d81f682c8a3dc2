"""Runs one operation: checks its role and its arguments, and gives it a reader or the writer."""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from memorygraph.errors import AccessError, BackendError, ValidationError
from memorygraph.models.changes import Origin
from memorygraph.models.kinds import suggestion
from memorygraph.models.records import Change
from memorygraph.models.requests import Request
from memorygraph.models.results import Near, Result, Written
from memorygraph.operations import audit, tenancy
from memorygraph.operations.runtime import ids, write_policy
from memorygraph.operations.runtime.context import Context, Job
from memorygraph.operations.runtime.registry import Operation, all_operations
from memorygraph.store.reader import Reader

READ_SECONDS = 60
WRITE_SECONDS = 600
# One tenant's further reads wait, so that it cannot take the processor from all others.
READS_PER_TENANT = 3

log = logging.getLogger(__name__)
_turns: dict[str | None, threading.Semaphore] = defaultdict(
    lambda: threading.Semaphore(READS_PER_TENANT)
)
_searchers = ThreadPoolExecutor(4, "similar")


def run(job: Job, arguments: Mapping[str, Any]) -> Result:
    """When this returns, the operation's write is committed."""
    operation = _allowed(job)
    request = operation.request.parse(arguments)
    if operation.kind == "maintenance":
        result: Result = operation.function(job, request)
        return result
    _update_index(job, operation)
    job.workspace.vectors.give_way()
    if operation.kind == "read":
        return _read(job, operation, request)
    redactor = job.caller.redactor()
    result = _write(job, operation, request if operation.keeps_text else redactor.model(request))
    if isinstance(result, Written):
        result.redacted = redactor.kinds
    return result


def commit(job: Job, plan: Callable[[Context], tuple[Change, Result]]) -> str:
    """Plan a change, admit it, audit it and write it. Give its answer as JSON.

    Every change that a caller asks for takes this path.
    """
    caller, request_id, operation = job.caller, job.request_id, all_operations()[job.operation]

    def admitted(reader: Reader) -> tuple[Change, str]:
        change, result = plan(Context(job.workspace, caller, reader))
        if caller.identity and not operation.skips_admission:
            change = write_policy.admitted(reader, caller, change)
        audit.log_change(reader, caller, job.operation, change)
        return change, result.model_dump_json()

    origin = Origin(
        operation=job.operation, conversation=caller.conversation, in_parts=operation.in_parts
    )
    if who := caller.identity:
        origin.tenant, origin.user = who.tenant, who.user
    if request_id and who:
        # Nobody can ask for the answer to someone else's request.
        request_id = f"{who.tenant}/{who.user}/{job.operation}/{request_id}"
    answer = job.workspace.store.commit(
        admitted, request_id, caller.sees, job.deadline, origin=origin
    )
    if job.workspace.sync:
        job.workspace.sync.await_push()
    return answer


def _allowed(job: Job) -> Operation:
    name, who = job.operation, job.caller.identity
    if not (operation := all_operations().get(name)):
        raise ValidationError(f"Unknown tool: {name[:100]!r}.{suggestion(name, all_operations())}")
    if who and not who.may(operation.role):
        raise AccessError(f"{name} needs the role {operation.role}, and yours is {who.role}.")
    return operation


def _update_index(job: Job, operation: Operation) -> None:
    """A search waits for the whole index, and a write for one batch. Neither fails with it."""
    if not operation.uses:
        return
    try:
        if operation.kind == "read":
            job.workspace.store.keywords.flush()
        while job.workspace.store.keywords.catch_up() and operation.kind == "read":
            job.deadline.check()
    except BackendError:
        log.exception("The keyword index could not be brought up to date")
    if operation.uses == "meaning" and job.caller.embeddings:
        job.workspace.vectors.await_fresh()


def _read(job: Job, operation: Operation, request: Request) -> Result:
    tenant = job.caller.tenant
    job.deadline.limit(READ_SECONDS)
    with _turns[tenant.tenant if tenant else None]:
        result: Result = job.read(lambda context: _call(operation, context, request))
    return result


def _write(job: Job, operation: Operation, request: Request) -> Result:
    job.deadline.limit(WRITE_SECONDS)
    similar = _look_for_similar(job, operation, request)
    answer = commit(job, lambda context: _call(operation, context, request))
    result = operation.result.model_validate_json(answer)
    try:
        if similar and isinstance(result, Written) and result.changed:
            result.similar = [near for near in similar.result() if near.id != result.id]
        if operation.afterwards:
            operation.afterwards(job, request)
    except Exception:
        # The write stands, and the caller must hear that it does.
        log.exception("The step after a write failed")
    return result


def _look_for_similar(
    job: Job, operation: Operation, request: Request
) -> Future[list[Near]] | None:
    """Look for similar memories beside the write, in the state that comes before it."""
    if not (find_similar := operation.find_similar) or not job.caller.wants_similar:
        return None
    has_begun = threading.Event()

    def look(context: Context) -> list[Near]:
        has_begun.set()
        return find_similar(context, ids.in_full(context, request))

    similar = _searchers.submit(job.read, look)
    similar.add_done_callback(lambda _: has_begun.set())
    has_begun.wait()
    return similar


def _call(operation: Operation, context: Context, request: Request) -> Any:
    request = ids.in_full(context, request)
    return operation.function(context, tenancy.localised(context, request))
