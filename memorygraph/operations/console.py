"""Runs the Cypher that people and agents write, within bounds, and beside the store's own work."""

import json
import threading
from collections.abc import Mapping
from typing import Any

from memorygraph.catalogue import TYPE_SLOT, CatalogueError, Query
from memorygraph.engines.base import RawQuery
from memorygraph.errors import QueryError
from memorygraph.models import commands, fields, requests
from memorygraph.models.kinds import suggestion
from memorygraph.models.results import Result, Table
from memorygraph.operations import team
from memorygraph.operations.context import Caller, Workspace
from memorygraph.replies import wording
from memorygraph.store.database import EVERYTHING
from memorygraph.store.store import Store
from memorygraph.text import cypher

AGENT_ROWS = 100
AGENT_SECONDS = 10
_AT_ONCE = threading.BoundedSemaphore(4)
_running: dict[str, threading.Event] = {}


def query_graph(space: Workspace, caller: Caller, request: requests.QueryGraph) -> Table:
    bounded = commands.RunQuery(**dict(request), max_rows=AGENT_ROWS, seconds=AGENT_SECONDS)
    return run_query(space, caller, bounded)


def run_query(space: Workspace, caller: Caller, request: commands.RunQuery) -> Table:
    store = space.store
    if request.name:
        query, arguments = _from_catalogue(store, request.name, request.parameters)
        writes = query.writes
        cypher.checked(query.statements[0], may_write=request.may_write)
    else:
        text, writes = cypher.checked(request.query, may_write=request.may_write)
        used = cypher.parameters(text)
        if missing := sorted(used - request.parameters.keys()):
            raise QueryError(f"${missing[0]} has no value. Give it as a parameter.")
        query = Query("the query", "", "", {}, (text,))
        arguments = {name: request.parameters[name] for name in used}
    question = RawQuery(query, arguments, request.max_rows, request.seconds)
    if not _AT_ONCE.acquire(timeout=request.seconds):
        raise QueryError("Too many other queries are running. Try again shortly.")
    _running[request.ticket] = question.cancelled
    try:
        if not writes:
            return store.db.engine.read(question)
        answer = store.write_raw(question)
        team.log_raw_write(store, caller)
        if space.backups:
            space.backups.take(store, "raw")
        return answer
    finally:
        _running.pop(request.ticket, None)
        _AT_ONCE.release()


def cancel_query(_: Workspace, __: Caller, request: commands.CancelQuery) -> Result:
    if cancelled := _running.get(request.ticket):
        cancelled.set()
    return Result()


def as_text(found: Table) -> str:
    """One JSON object a row, with long texts cut."""

    def short(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: short(item) for key, item in value.items()}
        if isinstance(value, list):
            return [short(item) for item in value]
        return value[:299] + "…" if isinstance(value, str) and len(value) > 300 else value

    rows = (dict(zip(found.columns, short(row), strict=True)) for row in found.rows)
    lines = [wording.line(json.dumps(row, ensure_ascii=False), 3000) for row in rows]
    shown = wording.fitting(lines, wording.BUDGET, wording.the_rest(len(lines), "return less"))
    cap = [f"Stopped at {len(lines)} rows. Use SKIP and LIMIT, or aggregate."] * found.is_cut
    return "\n".join([f"Found {len(lines)} rows:", *shown, *cap])


def _from_catalogue(
    store: Store, name: str, given: Mapping[str, Any]
) -> tuple[Query, dict[str, Any]]:
    if not (query := store.db.queries.get(name)):
        raise QueryError(f"There is no query {name[:100]!r}.{suggestion(name, store.db.queries)}")
    if len(query.statements) > 1 or TYPE_SLOT in query.source or name.startswith("engine/"):
        raise QueryError(f"{name} cannot run by itself. `:show {name}` gives its text.")
    usual = {"now": fields.now(), "limit": EVERYTHING, "reach": EVERYTHING, "unassigned": True}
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
