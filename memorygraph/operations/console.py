"""Runs the Cypher that people and agents write, within bounds, and beside the store's own work."""

import re
import threading
from collections.abc import Mapping
from typing import Any

from memorygraph.catalogue import CatalogueError, Query, dialect_hints, guard
from memorygraph.engines.base import RawQuery
from memorygraph.errors import QueryError
from memorygraph.models import commands, fields, requests
from memorygraph.models.kinds import suggestion
from memorygraph.models.results import Table
from memorygraph.operations import audit
from memorygraph.operations.runtime.context import Job
from memorygraph.operations.runtime.registry import maintenance
from memorygraph.replies import tables
from memorygraph.store.session import EVERYTHING

AGENT_ROWS = 100
AGENT_SECONDS = 10
_AT_ONCE = threading.BoundedSemaphore(4)


@maintenance(text=tables.rows)
def query_graph(job: Job, request: requests.QueryGraph) -> Table:
    """Run an agent's read-only Cypher."""
    bounded = commands.RunQuery(**dict(request), max_rows=AGENT_ROWS, seconds=AGENT_SECONDS)
    return run_query(job, bounded)


@maintenance()
def run_query(job: Job, request: commands.RunQuery) -> Table:
    """Run Cypher from the console, which may write."""
    store = job.workspace.store
    if name := request.name or _procedure(store.db.queries, request.query):
        query, arguments = _from_catalogue(store.db.queries, name, request.parameters)
    else:
        query, arguments = _from_text(request, store.db.engine.dialect)
    raw = RawQuery(query, arguments, request.max_rows, request.seconds, job.deadline.cancelled)
    _, writes = guard.checked(raw.text, may_write=request.may_write)
    if writes:
        _refuse_secrets(job, request)
    if not _AT_ONCE.acquire(timeout=request.seconds):
        raise QueryError("Too many other queries are running. Try again shortly.")
    try:
        if not writes:
            store.keywords.flush()
            return store.db.read_raw(raw)
        answer = store.write_raw(raw)
        audit.log_raw_write(job)
        if job.workspace.backups:
            job.workspace.backups.take(store, "raw")
        return answer
    except QueryError as error:
        if store.db.engine.dialect != "ladybug":
            raise
        raise QueryError("\n".join([error.message, *dialect_hints.hints(raw.text)])) from None
    finally:
        _AT_ONCE.release()


def _refuse_secrets(job: Job, request: commands.RunQuery) -> None:
    """A statement cannot be redacted, since its text may as well choose what it changes."""
    redactor = job.caller.redactor()
    redactor.data([*guard.strings(request.query), request.parameters])
    if redactor.kinds:
        raise QueryError(
            f"This write holds {' and '.join(redactor.kinds)}, so nothing was changed. Take that "
            "out, or set MEMORY_REDACT=off to store a credential."
        )


def _procedure(queries: Mapping[str, Query], text: str) -> str | None:
    """The query that stands in for a procedure, such as db.labels, on an engine that lacks it."""
    called = re.fullmatch(r"\s*call\s+db\.(\w+)\s*(?:\(\s*\))?[\s;]*", text.lower())
    name = f"console/db_{called[1]}" if called else None
    return name if name in queries else None


def _from_text(request: commands.RunQuery, dialect: str) -> tuple[Query, dict[str, Any]]:
    text, _ = guard.checked(request.query, may_write=request.may_write)
    if dialect == "ladybug":
        text = guard.with_call_replaced(text, "datetime", "current_timestamp")
    used = guard.parameters(text)
    if missing := sorted(used - request.parameters.keys()):
        raise QueryError(f"${missing[0]} has no value. Give it as a parameter.")
    return Query("the query", "", "", {}, (text,)), {
        name: request.parameters[name] for name in used
    }


def _from_catalogue(
    queries: Mapping[str, Query], name: str, given: Mapping[str, Any]
) -> tuple[Query, dict[str, Any]]:
    if not (query := queries.get(name)):
        raise QueryError(f"There is no query {name[:100]!r}.{suggestion(name, queries)}")
    if len(query.statements) > 1 or "TYPE" in query.parameters or name.startswith("engine/"):
        raise QueryError(f"{name} cannot run by itself. `:show {name}` gives its text.")
    usual = {"now": fields.now(), "limit": EVERYTHING, "offset": 0, "unassigned": True}
    arguments = {}
    try:
        for key, kind in query.parameters.items():
            value = given.get(key, usual.get(key))
            if value is None and not kind.nullable:
                raise QueryError(f"{name} needs ${key} ({kind.kind}). Set it with `:param`.")
            arguments[key] = fields.instant(value) if value and kind.kind == "time" else value
        return query, query.bind(arguments)
    except (CatalogueError, ValueError) as error:
        raise QueryError(str(error)) from None
