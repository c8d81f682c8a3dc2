"""Puts the scores of keywords and of meaning on one scale."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from memorygraph.search import evidence
from memorygraph.search.keywords import Match
from memorygraph.store.search import Nearness

# Cosines below this are noise, and a best cosine must rise this far above the rest to count fully.
COSINE_NOISE = 0.1
COSINE_SPREAD = 0.2
# In a list of more than this many scores, the last one is what any memory might get.
LONG_LIST = 60


class Blend(NamedTuple):
    """The terms of a memory's score by name, and how surely it is about the query.

    `agreement` is the lesser of its scores by words and by meaning, from 0 to 1.
    """

    parts: dict[str, float]
    evidence: float
    agreement: float


def blend(
    matches: Mapping[str, Match],
    passages: Sequence[Nearness],
    share: float,
    trust: float,
    unembedded: Collection[str],
) -> dict[str, Blend]:
    """Give meaning its `share` of each score, as far as there is `trust` in the cosines."""
    cosines: dict[str, float] = {}
    for near in passages:
        cosines.setdefault(near.id, near.cosine)
    by_words = _scaled({key: match.score for key, match in matches.items()}, 0, 0)
    by_meaning = _scaled(cosines, COSINE_NOISE, COSINE_SPREAD)
    blends = {}
    for key in by_words | by_meaning:
        # A memory that has no vector yet is judged by its words alone, and not held back.
        trusted = trust if cosines and key not in unembedded else 0
        parts = {"keywords": (1 - share * trusted) * by_words.get(key, 0)}
        if trusted:
            parts["meaning"] = share * trusted * by_meaning.get(key, 0)
        coverage = matches[key].coverage if key in matches else 0
        with_meaning = evidence.strength(coverage, cosines.get(key, COSINE_NOISE))
        agreement = min(by_words.get(key, 0), by_meaning.get(key, 0) if trusted else 1)
        blends[key] = Blend(parts, evidence.trusting(trusted, with_meaning, coverage), agreement)
    return blends


def _scaled(scores: Mapping[str, float], noise: float, least_spread: float) -> dict[str, float]:
    """Put ordered scores on a scale from their last (0) to their first (1)."""
    ordered = list(scores.values())
    floor = max(noise, ordered[-1] if len(ordered) > LONG_LIST else 0)
    if ordered and ordered[0] - floor < 0.1 * floor:
        # All are about equally good, and stretching their differences would only magnify noise.
        floor = max(noise, 0.9 * floor)
    spread = max(ordered[0] - floor, least_spread, 1e-9) if ordered else 1
    return {key: max(0, score - floor) / spread for key, score in scores.items()}
