"""Picks the part of a text that shows why it was found."""

import re
from collections.abc import Mapping

from memorygraph.text import analysis

WIDTH = 240
_PIECE = re.compile(r"\S{1,60}")


def snippet(text: str, weights: Mapping[str, float], position: float = 0) -> str:
    """Give the stretch with the most weight of query terms, or else the one at `position`."""
    text = " ".join(text.split())
    if len(text) <= WIDTH:
        return text
    start = _best_start(text, weights)
    if start is None:
        start = int(position * len(text))
    start = max(0, min(start - WIDTH // 8, len(text) - WIDTH))
    if start:
        start = text.find(" ", start - 1, start + WIDTH // 8) + 1 or start
    end = start + WIDTH
    if end < len(text):
        end = max(text.rfind(" ", end - 30, end + 1), 0) or end
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")


def _best_start(text: str, weights: Mapping[str, float]) -> int | None:
    # Analysing a piece is the costly step, and only one that holds a term's beginning can match.
    beginnings = re.compile(
        "|".join(re.escape(term[:3].rstrip("ie") or term[0]) for term in weights)
    )
    found = [
        (piece.start(), terms)
        for piece in (_PIECE.finditer(text) if weights else ())
        if (beginnings.search(piece[0].lower()) or not piece[0].isascii())
        and (terms := weights.keys() & analysis.terms(piece[0]).keys())
    ]
    best_start, best_weight = None, 0.0
    for first, (start, _) in enumerate(found):
        window = (terms for at, terms in found[first : first + 40] if at < start + WIDTH * 0.75)
        weight = sum(weights[term] for term in sorted(set().union(*window)))
        if weight > best_weight:
            best_start, best_weight = start, weight
    return best_start
