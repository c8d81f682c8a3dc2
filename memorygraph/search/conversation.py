"""The signals that matter only for the turns of a conversation."""

import re

from memorygraph.store.search import Turn

# A turn of this many characters says enough to count in full.
FULL_LENGTH = 200

_SPEAKER = re.compile(r"([^\W\d][\w .'-]{0,30}): ")


def is_by_named_speaker(turn: Turn, question: str) -> bool:
    """Whether the turn opens with a name, as in "Ana: ", that the question has too."""
    speaker = _SPEAKER.match(turn.opening)
    return bool(speaker and re.search(rf"\b{re.escape(speaker[1])}\b", question, re.IGNORECASE))


def brevity(turn: Turn, strength: float) -> float:
    """The share of its score that a short turn loses, as a negative number."""
    return float(min(1, turn.length / FULL_LENGTH) ** strength - 1)
