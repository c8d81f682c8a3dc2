"""The audit log of a shared store: who changed what, and who was refused."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from memorygraph.models import fields
from memorygraph.models.results import Event
from memorygraph.store.reader import Reader
from memorygraph.store.store import Store

_LAST_EVENT = "last_event"
_BLANK = dict.fromkeys(("subject", "audience", "circle", "other_audience", "other_circle"))

# The fields of an event but for its id and time, and the audiences that may read it.
Entry = Mapping[str, str | None]


def append(reader: Reader, entries: Sequence[Entry]) -> None:
    """Add events, in the transaction that a plan has been given.

    An id is a time. Ids follow the order of commits, whatever the servers' clocks say.
    """
    if not entries:
        return
    first = max(reader.now, fields.instant(latest_id(reader) or reader.now))
    rows = [
        {
            **_BLANK,
            **entry,
            "at": fields.stamp(reader.now),
            "id": fields.stamp(first + timedelta(microseconds=number)),
        }
        for number, entry in enumerate(entries, 1)
    ]
    reader.session.run("events/load", rows=rows)
    reader.session.run("meta/set", name=_LAST_EVENT, value=rows[-1]["id"])


def append_alone(store: Store, entry: Entry) -> None:
    """Add an event that goes with no commit."""
    store.db.write(lambda session: append(Reader(session), [entry]))


def latest_id(reader: Reader) -> str | None:
    """The id of the last event, whoever may see it."""
    return reader.setting(_LAST_EVENT)


def newest(
    reader: Reader,
    limit: int,
    tenant: str | None = None,
    actor: str | None = None,
    since: datetime | None = None,
) -> list[Event]:
    """The latest events, oldest first."""
    found = reader.session.column(
        "events/log", tenant=tenant, actor=actor, since=since, limit=limit
    )
    return [Event.model_validate(event) for event in reversed(found)]


def changes_after(reader: Reader, cursor: str, limit: int) -> list[Event]:
    found = reader.session.column("events/after", after=cursor, limit=limit)
    return [Event.model_validate(event) for event in found]
