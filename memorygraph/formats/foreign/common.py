"""What all readers of other formats share."""

import re
import uuid
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from memorygraph.formats.records import Entry, Record
from memorygraph.models import fields, kinds
from memorygraph.models.lenient import storable
from memorygraph.models.records import Memory, Relationship, RelationshipProperties, title_from

_LINKED_AT = ("created_at", "last_validated", "valid_from")


def key_of(*parts: object) -> str:
    """An id that the same source gets again, so that a second import adds nothing."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, ascii(parts)))


def memory(
    key: str,
    title: object,
    content: object,
    *,
    kind: object = None,
    tags: object = None,
    created: object = None,
    updated: object = None,
    **more: Any,
) -> Iterator[Record]:
    """Yield a memory. A text over the limit goes on in further ones, which follow it."""
    title, content = (storable(str(text or "")).strip() for text in (title, content))
    content = content or title
    names = tags.split(",") if isinstance(tags, str) else tags if isinstance(tags, list) else []
    try:
        more["type"] = kinds.memory_type(kind or "general")
    except ValueError:
        more["type"], names = kinds.MemoryType.GENERAL, [*names, kind]
    names = [str(name).strip().lstrip("#").lower()[: fields.MAX_TAG] for name in names if name]
    times = {"created_at": when(created), "updated_at": when(updated) or when(created)}
    more |= {"tags": list(dict.fromkeys(names))[: fields.MAX_TAGS]} | times
    given = storable({name: value for name, value in more.items() if value is not None})
    title = " ".join(title.split())[: fields.MAX_TITLE - 12] or title_from(content)
    previous = None
    for part, at in enumerate(range(0, len(content), fields.MAX_CONTENT), 1):
        own = key_of(key, part) if previous else key
        heading = f"{title} (part {part})" if previous else title
        yield Entry(
            Memory(id=own, title=heading, content=content[at : at + fields.MAX_CONTENT], **given)
        )
        if previous:
            yield link(own, "FOLLOWS", previous, since=times["created_at"])
        previous = own


def link(
    source: str, name: str, target: str, context: str = "", since: datetime | None = None
) -> Relationship:
    """An unknown type becomes RELATED_TO, with its name as the context."""
    try:
        kind = kinds.relationship_type(name)
    except ValueError:
        kind, context = kinds.RelationshipType.RELATED_TO, f"{name}: {context}" if context else name
    if kinds.is_reversed(name):
        source, target = target, source
    facts = dict.fromkeys(_LINKED_AT if since else (), since) | {
        "context": storable(context) or None
    }
    return Relationship(
        id=key_of(source, str(kind), target, name if kind == "RELATED_TO" else ""),
        from_memory_id=source,
        to_memory_id=target,
        type=kind,
        properties=RelationshipProperties.model_validate(facts),
    )


def when(value: object) -> datetime | None:
    """Read seconds since 1970, ISO 8601, or a date in words. A date alone is that day in UTC."""
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b|,", "", str(value)).strip()
    with suppress(ValueError, OverflowError, OSError):
        if re.fullmatch(r"\d{9,13}(\.\d*)?", text):
            return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
    for layout in (
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%d %B %Y",
        "%B %d %Y",
        "%d %b %Y",
        "%b %d %Y",
        "%d.%m.%Y",
    ):
        with suppress(ValueError):
            return datetime.strptime(text, layout).replace(tzinfo=UTC)
    with suppress(ValueError):
        return fields.instant(text)
    return None
