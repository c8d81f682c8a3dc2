"""Field types shared by all models. They understand loosely typed input and state the limits."""

import json
import math
import re
from datetime import UTC, date, datetime, time
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    WithJsonSchema,
)

from memorygraph.models import kinds

MAX_TITLE = 500
MAX_CONTENT = 50_000
MAX_SUMMARY = 500
MAX_TAG = 100
MAX_TAGS = 50
MAX_QUERY = 20_000
MAX_STATEMENT = 200_000
MAX_LINK_CONTEXT = 10_000
MAX_CONTEXT = 100_000
MAX_ID = 500
MAX_LIST = 100
MAX_NESTING = 32

UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def now() -> datetime:
    """The present instant."""
    return datetime.now(UTC)


def stamp(instant: datetime) -> str:
    """Write an instant in UTC at a fixed width, so that text order is time order."""
    return instant.astimezone(UTC).isoformat(timespec="microseconds")


def instant(value: object) -> datetime:
    """Read a date or a time as an instant in UTC. Without an offset it is local time."""
    try:
        if isinstance(value, str):
            value = datetime.fromisoformat(value.strip().upper())
        if isinstance(value, date) and not isinstance(value, datetime):
            value = datetime.combine(value, time())
        if isinstance(value, datetime):
            return value.astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        pass
    raise ValueError(
        f"{str(value)[:60]!r} is not a date that can be stored. "
        "Use ISO 8601, such as 2026-03-01 or 2026-03-01T09:30:00Z."
    )


def check_storable(value: object, depth: int = 0) -> None:
    """Refuse what no engine can keep: NUL, half a surrogate pair, NaN and endless nesting."""
    if depth > MAX_NESTING:
        raise ValueError(f"is nested more than {MAX_NESTING} levels deep. Flatten it.")
    if isinstance(value, str) and (found := UNSTORABLE.search(value)):
        raise ValueError(
            f"holds U+{ord(found[0]):04X} at offset {found.start()}, which is not text. Remove it."
        )
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"holds {value}. Use a finite number.")
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        for item in value:
            # Most of a large batch is plain text, which needs no call.
            is_plain = type(item) is str and item.isascii() and "\0" not in item
            if depth == MAX_NESTING or (item and not is_plain):
                check_storable(item, depth + 1)


def at_most(limit: int, unit: str = "characters") -> AfterValidator:
    """Limit a size, and name both the limit and the actual size when refusing."""

    def check(value: Any) -> Any:
        size = len(value if isinstance(value, str | list) else value.model_dump_json())
        if size > limit:
            raise ValueError(f"has {size:,} {unit}; the limit is {limit:,}. Shorten or split it.")
        return value

    return AfterValidator(check)


def from_json(value: object) -> object:
    """Some clients send a list or an object as JSON text."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return value
        check_storable(value)
    return value


def _as_list(value: object) -> object:
    value = from_json(value)
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    return [value] if isinstance(value, dict) else value


def _as_text(value: object) -> object:
    """Some clients turn text that looks like a number or like JSON into that value."""
    if isinstance(value, int | float | dict | list):
        return json.dumps(value, ensure_ascii=False)
    return value


def _trimmed(text: str) -> str:
    if not text.strip():
        raise ValueError("is blank. Give it some text.")
    return text.strip()


def _normal_tags(tags: list[str]) -> list[str]:
    return [tag.strip().lower() for tag in tags if tag.strip()]


LOOSE_LIST = BeforeValidator(_as_list)
SHORT_LIST = at_most(MAX_LIST, "items")

Text = Annotated[str, BeforeValidator(_as_text)]
Filled = Annotated[Text, AfterValidator(_trimmed)]
Texts = Annotated[list[Text], LOOSE_LIST]
Unit = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=0, lt=2**53)]
Instant = Annotated[
    datetime,
    BeforeValidator(instant),
    PlainSerializer(stamp, when_used="json"),
    WithJsonSchema({"type": "string"}),
]
AnyMemoryType = Annotated[kinds.MemoryType, BeforeValidator(kinds.memory_type)]
AnyRelationshipType = Annotated[kinds.RelationshipType, BeforeValidator(kinds.relationship_type)]
NormalTags = Annotated[Texts, AfterValidator(_normal_tags)]

# What a new write must satisfy. Records that come from an older store are taken as they are.
Id = Annotated[Filled, at_most(MAX_ID)]
Title = Annotated[Filled, at_most(MAX_TITLE)]
Content = Annotated[Filled, at_most(MAX_CONTENT)]
Summary = Annotated[Text, at_most(MAX_SUMMARY)]
Query = Annotated[Text, at_most(MAX_QUERY)]
LinkContext = Annotated[Text, at_most(MAX_LINK_CONTEXT)]
Tags = Annotated[
    list[Annotated[Text, at_most(MAX_TAG)]],
    LOOSE_LIST,
    AfterValidator(_normal_tags),
    at_most(MAX_TAGS, "tags"),
]
