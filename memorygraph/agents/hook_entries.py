"""Puts a hook into a client's JSON settings, and takes it out again, beside the person's own."""

import re
from typing import Any

from memorygraph.agents.jsonc import JsonDocument, Place


def register(
    document: JsonDocument, event: str, entry: dict[str, Any], ours: re.Pattern[str]
) -> None:
    """Make `entry` the event's one hook of ours. A timeout that the person chose stays."""
    found = _find(document, event, ours)
    for place in reversed(found[1:]):
        _take_out(document, place)
    if not found:
        document.set(["hooks", event, len(document.get("hooks", event) or [])], entry)
        return
    place, hook = found[0], entry["hooks"][0] if "hooks" in entry else entry
    document.set([*place, "command"], hook["command"])
    if "args" in hook:
        document.set([*place, "args"], hook["args"])
    else:
        document.remove([*place, "args"])
    if "matcher" in entry and _is_alone(document, place):
        document.set([*place[:3], "matcher"], entry["matcher"])


def unregister(document: JsonDocument, event: str, ours: re.Pattern[str]) -> None:
    for place in reversed(_find(document, event, ours)):
        _take_out(document, place)


def matchers(document: JsonDocument, event: str, ours: re.Pattern[str]) -> set[str]:
    """For which tools our hooks of an event run. A blank is for all, or for the person's choice."""
    return {
        str(document.get(*place[:3], "matcher") or "") if _is_alone(document, place) else ""
        for place in _find(document, event, ours)
    }


def _find(document: JsonDocument, event: str, ours: re.Pattern[str]) -> list[Place]:
    places: list[Place] = []
    for outer in range(len(document.get("hooks", event) or [])):
        places.append(["hooks", event, outer])
        inner_hooks = document.get("hooks", event, outer, "hooks") or []
        places += [["hooks", event, outer, "hooks", inner] for inner in range(len(inner_hooks))]
    return [place for place in places if ours.search(_line(document, place))]


def _line(document: JsonDocument, place: Place) -> str:
    words = [document.get(*place, "command"), *(document.get(*place, "args") or [])]
    return " ".join(map(str, words))


def _is_alone(document: JsonDocument, place: Place) -> bool:
    return len(document.get(*place[:3], "hooks") or []) <= 1


def _take_out(document: JsonDocument, place: Place) -> None:
    document.remove(place[:3] if _is_alone(document, place) else place)
