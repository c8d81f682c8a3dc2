"""Finds the memories that a new one nearly repeats, about as quickly in a store of any size."""

from memorygraph.models.records import Memory
from memorygraph.models.results import Named
from memorygraph.search import graph
from memorygraph.search.filters import Filter
from memorygraph.search.keywords import Keywords
from memorygraph.store.store import Store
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

    def __init__(self, store: Store) -> None:
        self._store = store
        # Words found too common to search by, for each audience.
        # Counting them again would be most of the cost.
        self._common: dict[tuple[str, ...], set[str]] = {}

    def to(self, memory: Memory, ignored: set[str]) -> list[Named]:
        """List the current memories that say nearly the same, the nearest first."""
        title, text = _words(memory.title, memory.content)
        leading = dict.fromkeys([*title, *text])
        common = self._common.setdefault(tuple(self._store.db.sees or ()), set())
        keywords = Keywords(self._store.db, [t for t in leading if t not in common][:MAX_TERMS])
        common |= {t for t, count in keywords.counts.items() if count > POSTINGS_BUDGET}
        keywords.keep_rarest(POSTINGS_BUDGET)
        matches = keywords.matches(Filter(), CANDIDATES + 1)
        ids = [
            k
            for k, match in matches.items()
            if k not in {memory.id, *ignored} and match.coverage > 0.2
        ]
        rows = self._store.db.run("search/openings", ids=ids, length=OPENING) if ids else []
        alike = []
        for row in sorted(rows, key=lambda row: ids.index(row["id"])):
            other_title, other_text = _words(row["title"], row["opening"])
            if max(_overlap(title, other_title), _overlap(text, other_text)) >= ALIKE:
                alike.append(Named(id=row["id"], title=row["title"]))
        replaced = graph.replaced(self._store, [near.id for near in alike])
        return [near for near in alike if near.id not in replaced][:SHOWN]


def _words(title: str, content: str) -> tuple[list[str], list[str]]:
    return list(analysis.terms(title)), list(analysis.terms(content[:OPENING]))


def _overlap(ours: list[str], theirs: list[str]) -> float:
    """The Dice coefficient, or 0 if fewer than two words are shared and there are more."""
    shared = len(set(ours) & set(theirs))
    return 2 * shared / (len(ours) + len(theirs)) if shared >= max(1, min(2, len(ours))) else 0
