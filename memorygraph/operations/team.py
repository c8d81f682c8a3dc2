"""What a shared store keeps besides memories: API keys, and the log of changes and refusals."""

import uuid
from datetime import timedelta

from memorygraph.errors import AccessError, NotFoundError
from memorygraph.models import commands, fields, requests
from memorygraph.models.access import Key, audience_of
from memorygraph.models.records import KEPT, Change, Memory
from memorygraph.models.results import Event, Events, Keys, Result
from memorygraph.operations.context import Caller, Workspace
from memorygraph.store.store import Store

_KEY = f"{KEPT}key:"
_AUDITED = f"{KEPT}audited"
_LAST_EVENT = "last_event"


def start_log(_: Store, __: Caller, ___: requests.Nothing) -> tuple[Change, Result]:
    return Change(settings={_AUDITED: "yes"}), Result()


def create_key(store: Store, _: Caller, request: commands.CreateKey) -> tuple[Change, Keys]:
    key = Key(**dict(request.identity), id=uuid.uuid4().hex[:12], created_at=store.now())
    settings = {_KEY + request.digest: key.model_dump_json(), _AUDITED: "yes"}
    return Change(settings=settings), Keys(keys=[key])


def revoke_key(store: Store, _: Caller, request: commands.RevokeKey) -> tuple[Change, Keys]:
    for name, key in _keys(store).items():
        if request.key in (key.id, name.removeprefix(_KEY)):
            key.revoked_at = key.revoked_at or store.now()
            return Change(settings={name: key.model_dump_json()}), Keys(keys=[key])
    raise NotFoundError("There is no such key. `memorygraph keys list` gives the ids.")


def list_keys(space: Workspace, _: Caller, __: requests.Nothing) -> Keys:
    return Keys(keys=sorted(_keys(space.store).values(), key=lambda key: key.created_at))


def authenticate(space: Workspace, _: Caller, request: commands.Authenticate) -> Keys:
    """Find whom a key stands for. It is read anew each time, so a revocation holds at once."""
    stored = space.store.db.setting(_KEY + request.digest)
    if not stored or (key := Key.model_validate_json(stored)).revoked_at:
        raise AccessError("The API key is unknown or revoked. Ask the operator for a new one.")
    return Keys(keys=[key])


def log_change(store: Store, caller: Caller, operation: str, change: Change) -> None:
    """Note a change in its own transaction, if this store has ever been shared."""
    if not store.db.setting(_AUDITED):
        return
    arrows = [*change.links, *change.deleted_links]
    known = store.memories([*change.deleted, *(end for link in arrows for end in link.ends)])
    known |= {memory.id: memory for memory in change.memories}
    touched: list[tuple[str, str | None, Memory | None, Memory | None]] = [
        *(("edited" if m.version > 1 else "stored", m.id, m, m) for m in change.memories),
        *(("deleted", key, known.get(key), known.get(key)) for key in change.deleted),
    ]
    current = {link.id for link in change.links if not link.properties.end_recorded_at}
    for link in arrows:
        ends = known.get(link.from_memory_id), known.get(link.to_memory_id)
        touched.append(("linked" if link.id in current else "ended", link.id, *ends))
    if operation.endswith("_key"):
        ids = [Key.model_validate_json(v).id for k, v in change.settings.items() if _KEY in k]
        touched += [(f"key {key}", None, None, None) for key in ids]
    rows = []
    for outcome, subject, one, other in touched:
        readers = audience_of(one) if one else {}
        readers |= {f"other_{k}": v for k, v in audience_of(other).items()} if other else {}
        rows.append({"outcome": outcome, "subject": subject, **readers})
    _append(store, caller, operation, rows)


def log_refusal(space: Workspace, caller: Caller, request: commands.Refusal) -> Result:
    who = request.identity
    # A tenant's admins may read why its users were refused.
    audience = f"{who.tenant}/admin" if who else None
    row = {
        "outcome": f"refused: {request.reason}",
        "audience": audience,
        "other_audience": audience,
    }
    whose = caller.model_copy(update={"identity": who})
    space.store.db.atomically(
        lambda: _append(space.store, whose, request.operation, [row], "unknown")
    )
    return Result()


def log_raw_write(store: Store, caller: Caller) -> None:
    if store.db.setting(_AUDITED):
        store.db.atomically(lambda: _append(store, caller, "run_query", [{"outcome": "raw write"}]))


def audit(space: Workspace, caller: Caller, request: commands.Audit) -> Events:
    db, who = space.store.db, caller.tenant
    with db.seeing([*who.sees(), f"{who.tenant}/admin"] if who else None):
        found = db.column("events/log", **dict(request))
    return Events(events=[Event.model_validate(event) for event in reversed(found)], cursor="")


def changes(space: Workspace, _: Caller, request: commands.ChangesAfter) -> Events:
    """Without a cursor, give the one of the present."""
    store, db = space.store, space.store.db
    if not db.setting(_AUDITED):
        # Without a log, all that is known is whether anything was written.
        cursor, now = f"0#{store.sequence}", fields.stamp(store.now())
        unknown = Event(id=cursor, at=now, operation="unknown", outcome="changed")
        return Events(
            events=[unknown] if request.after not in (None, cursor) else [], cursor=cursor
        )
    if request.after is None:
        latest = db.column("events/log", tenant=None, actor=None, since=None, limit=1)
        return Events(events=[], cursor=latest[0]["id"] if latest else "0")
    found = map(Event.model_validate, db.column("events/after", after=request.after, limit=500))
    events = list(found)
    return Events(events=events, cursor=events[-1].id if events else request.after)


def _append(
    store: Store,
    caller: Caller,
    operation: str,
    rows: list[dict[str, str | None]],
    nobody: str = "operator",
) -> None:
    """An id is a time. Ids follow the order of commits, whatever the servers' clocks say."""
    if not rows:
        return
    db, who, now = store.db, caller.identity, store.now()
    first = max(now, fields.instant(db.setting(_LAST_EVENT) or now))
    ids = [fields.stamp(first + timedelta(microseconds=n + 1)) for n, _ in enumerate(rows)]
    common = dict.fromkeys(("subject", "audience", "circle", "other_audience", "other_circle"))
    common |= {"at": fields.stamp(now), "operation": operation, "tenant": who and who.tenant}
    common["actor"] = who.user if who else nobody
    db.run(
        "events/load", rows=[common | row | {"id": key} for key, row in zip(ids, rows, strict=True)]
    )
    db.set(_LAST_EVENT, ids[-1])


def _keys(store: Store) -> dict[str, Key]:
    return {name: Key.model_validate_json(key) for name, key in store.db.settings(_KEY).items()}
