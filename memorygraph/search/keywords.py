"""Weighs a query's terms and scores memories with them."""

import copy
import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from memorygraph.search import typos
from memorygraph.store import search
from memorygraph.store.reader import Reader
from memorygraph.store.search import Filter
from memorygraph.store.session import EVERYTHING
from memorygraph.text import analysis

MAX_TERMS = 64
MAX_CORRECTIONS = 4
CORRECTION_WEIGHT = 0.8
# A word that no memory has counts this much, against the rarest one, towards what a hit lacks.
UNKNOWN_WEIGHT = 0.6
# A longer question is not expected to match in full.
FULL_MATCH_TERMS = 6


class Match(NamedTuple):
    """A BM25 score, and the share of the query that the memory has."""

    score: float
    coverage: float


class Keywords:
    """The terms of one query, each weighted by its rarity in the store."""

    def __init__(self, reader: Reader, terms: Iterable[str]) -> None:
        self._reader = reader
        self.entries = search.corpus(reader).entries
        self._terms = list(terms)
        self.counts = search.term_counts(reader, self._terms)
        self.weights = {term: self._rarity(count) for term, count in self.counts.items()}
        self.corrections: dict[str, list[str]] = {}
        self._stressed: set[str] = set()

    def stress(self, terms: Iterable[str], factor: float) -> None:
        """Make some terms count more, and keep them before any others."""
        self._stressed = self.weights.keys() & terms
        for term in self._stressed:
            self.weights[term] *= factor

    def correct(self, text: str, is_meant: Callable[[str], bool] | None = None) -> None:
        """Add the likely meaning of each word that is in no memory, unless it `is_meant`."""
        words = [
            word
            for word in dict.fromkeys(analysis.tokens(text))
            if typos.is_correctable(word)
            and analysis.token_terms(word)
            and self.counts.keys().isdisjoint(analysis.token_terms(word))
            and not (is_meant and is_meant(word))
        ]
        for word in words[:MAX_CORRECTIONS]:
            if counts := typos.corrections(self._reader, word):
                self.corrections[word] = sorted(counts)
                # The alternatives are one idea, so a rare one must not outweigh a common one.
                weight = CORRECTION_WEIGHT * self._rarity(max(counts.values()))
                self.counts |= counts
                self.weights = dict.fromkeys(counts, weight) | self.weights

    def of_phrase(self, phrase: str) -> "Keywords":
        """The part of these keywords that comes from one phrase of the query."""
        part = copy.copy(self)
        meant = (
            term for word in analysis.tokens(phrase) for term in self.corrections.get(word, ())
        )
        own = {*analysis.terms(phrase), *meant}
        part.weights = {term: self.weights[term] for term in own if term in self.weights}
        part.keep_rarest(EVERYTHING)
        return part

    def keep_rarest(self, postings: int, most: int = MAX_TERMS) -> None:
        """Bound the work: keep the rarest terms, up to about this many postings in all."""
        kept = {}
        by_rarity = sorted(self.weights, key=lambda term: (self.counts[term], term))
        for term in sorted(by_rarity, key=lambda term: term not in self._stressed)[:most]:
            if postings <= 0:
                break
            kept[term] = self.weights[term]
            postings -= self.counts[term]
        self.weights = kept

    def matches(self, among: Filter, limit: int) -> dict[str, Match]:
        """Score the best memories, best first."""
        if not self.weights:
            return {}
        found = search.by_keywords(self._reader, self.weights, among, limit)
        whole = self._whole_weight()
        return {row.id: Match(row.score, min(1, row.matched / whole)) for row in found}

    def weight_of(self, terms: Iterable[str]) -> float:
        """The weight of some of the query's terms, if a memory has them."""
        return math.fsum(self._rarity(self.counts.get(term, 1)) for term in terms)

    def weight_to_cover(self, terms: Iterable[str]) -> float:
        """The weight that covers a part of the query."""
        weights = [
            self._rarity(self.counts[term]) if term in self.counts else self._unknown(term)
            for term in terms
        ]
        return _enough_of(weights)

    def _whole_weight(self) -> float:
        """The weight that a memory must match to cover the query."""
        corrected = {term for word in self.corrections for term in analysis.token_terms(word)}
        weights = [
            self.weights[terms[0]]
            for terms in self.corrections.values()
            if terms[0] in self.weights
        ]
        for term in self._terms:
            if term in self.weights:
                weights.append(self.weights[term])
            elif term not in self.counts and term not in corrected:
                weights.append(self._unknown(term))
        return _enough_of(weights)

    def _unknown(self, term: str) -> float:
        # Unknown ids and addresses are what differs between two reports of one error.
        return UNKNOWN_WEIGHT * self._rarity(1) if term.isalpha() else 0

    def _rarity(self, count: int) -> float:
        # In a small store every word looks common, so rarity is judged as if it held more.
        entries = max(self.entries, count, 20)
        return math.log(1 + (entries - count + 0.5) / (count + 0.5))


def _enough_of(weights: list[float]) -> float:
    count = sum(weight > 0 for weight in weights)
    return math.fsum(weights) * min(1, math.sqrt(FULL_MATCH_TERMS / count)) if count else 1
