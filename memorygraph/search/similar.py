"""Finds the memories that a new one nearly repeats, about as quickly in a store of any size."""

from memorygraph.models.results import Named
from memorygraph.search import graph
from memorygraph.search.keywords import Keywords
from memorygraph.store import search
from memorygraph.store.reader import Reader
from memorygraph.text import analysis

MAX_TERMS = 16
POSTINGS_BUDGET = 1500
CANDIDATES = 5
SHOWN = 3
# Texts are compared by this many characters.
OPENING = 1000
# The share of their words that two titles, or two texts, must have in common.
ALIKE = 0.5


class Similar:
    """Looks for near matches by a memory's rarest leading words."""

    def __init__(self) -> None:
        # Words found too common to search by, for each audience.
        # Counting them again would be most of the cost.
        self._common: dict[object, set[str]] = {}

    def to(self, reader: Reader, title: str, content: str, ignored: set[str]) -> list[Named]:
        """List the current memories that say nearly the same, the nearest first."""
        title_words, text_words = _words(title, content)
        leading = dict.fromkeys([*title_words, *text_words])
        common = self._common.setdefault(reader.session.sees, set())
        keywords = Keywords(reader, [term for term in leading if term not in common][:MAX_TERMS])
        common |= {term for term, count in keywords.counts.items() if count > POSTINGS_BUDGET}
        keywords.keep_rarest(POSTINGS_BUDGET)
        matches = keywords.matches(search.Filter(), CANDIDATES)
        ids = [key for key, match in matches.items() if key not in ignored and match.coverage > 0.2]
        alike = []
        for other in search.openings(reader, ids, OPENING):
            other_title, other_text = _words(other.title, other.opening)
            if max(_overlap(title_words, other_title), _overlap(text_words, other_text)) >= ALIKE:
                alike.append(Named(id=other.id, title=other.title))
        replaced = graph.replaced(reader, [near.id for near in alike])
        return [near for near in alike if near.id not in replaced][:SHOWN]


def _words(title: str, content: str) -> tuple[list[str], list[str]]:
    return list(analysis.terms(title)), list(analysis.terms(content[:OPENING]))


def _overlap(ours: list[str], theirs: list[str]) -> float:
    """The Dice coefficient, or 0 if fewer than two words are shared and there are more."""
    shared = len(set(ours) & set(theirs))
    return 2 * shared / (len(ours) + len(theirs)) if shared >= max(1, min(2, len(ours))) else 0
