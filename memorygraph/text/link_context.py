"""Finds the scope, conditions and evidence in a link's context, so that they can be searched."""

import re

from memorygraph.models.lenient import json_object

_CLAUSE = r"\s+((?:[^,;.\n]|\.(?=\w)){1,200})"
_SCOPES = {
    "partial": r"\b(?:partial(?:ly)?|partly|limited|incomplete)\b",
    "full": r"\b(?:full|fully|complete|completely|entirely)\b",
    "conditional": r"\b(?:conditional(?:ly)?|only)\b",
}
_PARTS = "modules?|services?|layers?|systems?|databases?|api|components?|middleware|handlers?"
_CUES = {
    "conditions": [
        rf"(?i)\b(?:when|if|requires?|only (?:works )?in){_CLAUSE}",
        r"(?i)\bin ([\w-]{1,60}) environments?\b",
    ],
    "evidence": [
        rf"(?i)\b(?:(?:verified|tested|proven|confirmed) (?:by|in|with)|observed in){_CLAUSE}"
    ],
    "temporal": [rf"(?i)\b(?:since|after|as of){_CLAUSE}", r"\b(v?\d{1,9}(?:\.\d{1,9}){1,4})\b"],
    "exceptions": [rf"(?i)\b(?:except|excluding|but not|without){_CLAUSE}"],
    "components": [
        rf"(?i)\b([\w-]{{1,60}} (?:{_PARTS}))\b",
        r"\b([A-Z]\w{2,60}|\w{1,60}(?:-\w{1,60}){1,5})\b",
    ],
}


def text_of(context: str | None) -> str:
    """The words that the author wrote."""
    return str(_structured(context).get("text") or context or "")


def facets(context: str | None) -> list[str]:
    """List what a context says, in lower case, each as `kind:text`."""
    if not context:
        return []
    text = text_of(context)
    scope = next((s for s, cue in _SCOPES.items() if re.search(cue, text, re.IGNORECASE)), None)
    given = _structured(context)
    found = [f"scope:{name}" for name in [given.get("scope") or scope] if name]
    for kind, cues in _CUES.items():
        values = given.get(kind) or []
        values = values if isinstance(values, list) else [values]
        values += [value for cue in cues for value in re.findall(cue, text)]
        found += [f"{kind}:{str(value).strip()}" for value in values]
    return list(dict.fromkeys(facet.lower() for facet in found))


def _structured(context: str | None) -> dict[str, object]:
    """memorygraphMCP saved a context as JSON that holds the text and its own findings."""
    return json_object(context) or {}
