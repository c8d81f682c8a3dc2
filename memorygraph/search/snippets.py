"""Picks the part of a text that shows why it was found."""

import math
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from memorygraph.text import analysis

MAX_PIECES = 300
_PIECE = re.compile(r"\S{1,60}")


def snippet(text: str, weights: Mapping[str, float], position: float = 0, width: int = 240) -> str:
    """Give the stretch with the most weight of query terms, or else the one at `position`."""
    text = " ".join(text.split())
    if len(text) <= width:
        return text
    start = _best_start(text, weights, width) if weights else None
    if start is None:
        start = int(position * len(text))
    start = max(0, min(start - width // 8, len(text) - width))
    if start:
        start = text.find(" ", start - 1, start + width // 8) + 1 or start
    end = start + width
    if end < len(text):
        end = max(text.rfind(" ", end - 30, end + 1), 0) or end
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")


def _best_start(text: str, weights: Mapping[str, float], width: int) -> int | None:
    found = [
        (start, terms)
        for start, piece in _likely_pieces(text, weights)
        if (terms := weights.keys() & _terms(piece))
    ]
    best_start, best_weight = None, 0.0
    for first, (start, _) in enumerate(found):
        window: set[str] = set()
        for at, terms in found[first : first + 40]:
            if at >= start + width * 0.75:
                break
            window |= terms
        if (weight := math.fsum(weights[term] for term in window)) > best_weight:
            best_start, best_weight = start, weight
    return best_start


def _likely_pieces(text: str, terms: Iterable[str]) -> list[tuple[int, str]]:
    """Analysing a piece is the costly step, and only one that holds a term's root can match."""
    if not text.isascii():
        return [(piece.start(), piece[0]) for piece in _PIECE.finditer(text)]
    lower, pieces = text.lower(), {}
    for root in {term[: max(3, len(term) - 2)].rstrip("ie") or term[0] for term in terms}:
        at = lower.find(root)
        while at >= 0:
            earliest = max(0, at - 40)
            start = lower.rfind(" ", earliest, at) + 1 or earliest
            pieces[start] = text[start : at + 40].partition(" ")[0]
            at = lower.find(root, max(at + 1, start + len(pieces[start])))
    return sorted(pieces.items())[:MAX_PIECES]


@lru_cache(maxsize=10_000)
def _terms(piece: str) -> frozenset[str]:
    word = piece.strip("(),.:;'\"")
    is_plain = word.isascii() and word.isalpha()
    return frozenset(analysis.token_terms(word) if is_plain else analysis.terms(piece))
