"""How surely a memory is about a text, from 0 to 1, whatever else the store holds."""

import math
from typing import Literal

HIGH, MEDIUM = 0.6, 0.42
CHANCE_SLOPE, MAX_CHANCE = 0.03, 0.11


def strength(coverage: float, cosine: float) -> float:
    """Combine the share of the text's words that a memory has with its calibrated cosine."""
    cosine = min(1, cosine)
    return max(0.5 * coverage + 0.65 * cosine, cosine - 0.05)


def trusting(trust: float, with_meaning: float, by_words: float) -> float:
    """Count meaning as far as the model is trusted, and words alone for the rest."""
    return trust * with_meaning + (1 - trust) * by_words


def label(evidence: float, agreement: float = 1) -> Literal["high", "medium", "low"]:
    """A long text shares words with many memories by chance, and is near many others in meaning.

    So for such a text, a memory loses up to one step if words and meaning are not in `agreement`.
    """
    evidence -= (HIGH - MEDIUM) * (1 - agreement)
    if evidence >= HIGH:
        return "high"
    return "medium" if evidence >= MEDIUM else "low"


def chance(memories: int, few: int) -> float:
    """How much more evidence it takes among many memories, some of which fit by chance."""
    return min(MAX_CHANCE, CHANCE_SLOPE * math.log(max(1, memories / few)))
