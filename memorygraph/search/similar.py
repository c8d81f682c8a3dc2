"""Finds what a new memory may repeat, contradict or solve, as quickly in a store of any size."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from memorygraph.models.kinds import REPLACING, SOLVING
from memorygraph.models.records import Memory
from memorygraph.models.results import Near
from memorygraph.search import duplicates
from memorygraph.search.duplicates import Candidate, Verdict
from memorygraph.search.graph import Neighbourhood
from memorygraph.search.keywords import Keywords
from memorygraph.store import review, search
from memorygraph.store.reader import Reader
from memorygraph.store.review import Outline
from memorygraph.text import analysis

if TYPE_CHECKING:
    from memorygraph.text.embedding import Model

MAX_TERMS = 24
POSTINGS_BUDGET = 1500
CANDIDATES = 10
SHOWN = 3
# Embedding more of a new text than this would keep the reply waiting after the write is done.
EMBEDDED_CHARACTERS = 250


class Similar:
    """Looks for candidates by a memory's rarest leading words, and judges them as a review does."""

    def __init__(self) -> None:
        # Words found too common to search by, for each audience.
        # Counting them again would be most of the cost.
        self._common: dict[object, set[str]] = {}

    def to(
        self,
        reader: Reader,
        memory: Memory,
        model: "Model | None",
        ignored: set[str],
        waiting: Sequence[Memory],
    ) -> list[Near]:
        """List the current memories that matter to a new one, the likeliest first.

        Those that are `waiting` for the keyword index are considered too.
        """
        new = Candidate.of(Outline.of(memory))
        unindexed = [m.id for m in waiting if _has_a_chance(new, _candidate(Outline.of(m)))]
        ids = sorted({*self._candidates(reader, new), *unindexed} - ignored)
        others = [_candidate(outline) for outline in review.outlines_of(reader, ids)]
        others = [other for other in others if _has_a_chance(new, other)]
        graph = Neighbourhood(reader, SOLVING | REPLACING)
        replaced = graph.successors(other.outline.id for other in others)
        others = [other for other in others if other.outline.id not in replaced]
        solved = {other.outline.id for other in others if graph.fixes(other.outline.id)}

        def judged(cosines: dict[str, float]) -> list[Verdict]:
            verdicts = (duplicates.judge(new, o, cosines.get(o.outline.id), solved) for o in others)
            return sorted(filter(None, verdicts), key=lambda verdict: -verdict.score)

        found = judged({})
        # Embedding takes longer than the write, so it is done only if the words show nothing.
        if not found and others and model:
            found = judged(_cosines(reader, new, others, model))
        return [_near(verdict, memory.id) for verdict in found[:SHOWN]]

    def _candidates(self, reader: Reader, new: Candidate) -> list[str]:
        common = self._common.setdefault(reader.session.sees, set())
        leading = [term for term in analysis.terms(new.text) if term not in common]
        keywords = Keywords(reader, leading[:MAX_TERMS])
        common |= {term for term, count in keywords.counts.items() if count > POSTINGS_BUDGET}
        keywords.keep_rarest(POSTINGS_BUDGET)
        return list(keywords.matches(search.Filter(), CANDIDATES))


@lru_cache(maxsize=100)
def _candidate(outline: Outline) -> Candidate:
    return Candidate.of(outline)


def _has_a_chance(new: Candidate, other: Candidate) -> bool:
    """Whether their words would be enough if their meaning were close."""
    return bool(duplicates.judge(new, other, 0.7, ()))


def _cosines(
    reader: Reader, new: Candidate, others: list[Candidate], model: "Model"
) -> dict[str, float]:
    stored = review.first_vectors(reader, [other.outline.id for other in others])
    if not stored:
        return {}
    _, own = model.passages("", new.text[:EMBEDDED_CHARACTERS])[0]
    return {
        key: model.calibrated(sum(a * b for a, b in zip(own, vector, strict=True)))
        for key, vector in stored.items()
    }


def _near(verdict: Verdict, new_id: str) -> Near:
    is_first = verdict.first.id == new_id
    other = verdict.second if is_first else verdict.first
    if verdict.kind == "fix" and is_first:
        return Near(id=other.id, title=other.title, kind="problem")
    return Near(id=other.id, title=other.title, kind=verdict.kind)
