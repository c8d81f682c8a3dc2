"""Reads an event's fields. One that is missing, or has another type, reads as empty."""

import json
from contextlib import suppress
from typing import Any

from memorygraph.models.fields import UNSTORABLE

Json = dict[str, Any]


def clean(text: str) -> str:
    return UNSTORABLE.sub(" ", text)


def text_in(said: Json, *names: str) -> str:
    """The first of the named fields that holds a text."""
    for name in names:
        if said.get(name) and isinstance(said[name], str):
            return clean(said[name])
    return ""


def number_in(said: Json, *names: str) -> int | None:
    return next((said[name] for name in names if isinstance(said.get(name), int)), None)


def object_in(said: Json, *names: str) -> Json:
    """The first of the named fields that holds an object, which some clients send as text."""
    for name in names:
        value = said.get(name)
        if isinstance(value, str):
            with suppress(ValueError, RecursionError):
                value = json.loads(value)
        if isinstance(value, dict):
            return value
    return {}


def joined(*texts: str) -> str:
    return "\n".join(text for text in texts if text)
