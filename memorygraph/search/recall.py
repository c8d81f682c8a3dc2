"""Recall: blends keywords with meaning, lets the graph have its say, and orders the result."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from memorygraph.models.kinds import MemoryType
from memorygraph.models.requests import Find
from memorygraph.models.results import Hit, Hits
from memorygraph.search import conversation, page
from memorygraph.search.graph import Neighbourhood
from memorygraph.search.keywords import Keywords, Match
from memorygraph.search.vectors import Vectors
from memorygraph.store import search
from memorygraph.store.reader import Reader
from memorygraph.store.search import Facts, Filter, Turn
from memorygraph.text import analysis, dates

# How many candidates each of keywords and meaning puts forward. The last one scores zero.
POOL = 120
# The best of them pass their scores along links, and some more give way to their successors.
SEEDS = 25
LEADERS = 40
POSTINGS_BUDGET = 40_000
# Dates in anything longer, such as a pasted log, are not what is being asked about.
QUESTION_LENGTH = 300
# Cosines below this are noise, and a best cosine must rise this far above the rest to count fully.
COSINE_NOISE = 0.1
COSINE_SPREAD = 0.2

# Evidence is absolute, from 0 to 1. Unless some memory is RELEVANT, nothing is returned.
HIGH, MEDIUM, RELEVANT, WORTH_LISTING = 0.6, 0.42, 0.27, 0.17
# Among more memories, some fit by chance. So past 50, the best must clear RELEVANT by up to this.
CHANCE = 0.06

# What a memory must gain from links to be listed although it does not match.
LINKED_ONLY = 0.25


@dataclass(frozen=True)
class Signals:
    """The strength of each ranking signal. Zero switches one off."""

    meaning: float = 0.45
    links: float = 1.0
    named_date: float = 1.0
    named_speaker: float = 0.6
    short_turns: float = 0.25
    typos: bool = True
    # These three only break near ties: together they move a score by at most 12%.
    importance: float = 0.04
    recency: float = 0.02
    own_project: float = 0.06


class Recall:
    """One question. `parts` holds, for each candidate, the terms that add up to its score."""

    def __init__(
        self,
        reader: Reader,
        vectors: Vectors | None,
        request: Find,
        among: Filter,
        own_project: Collection[str],
        signals: Signals = Signals(),
    ) -> None:
        self._reader = reader
        self._vectors = vectors if signals.meaning else None
        self._request = request
        self._among = among
        self._own_project = own_project
        self._signals = signals
        self._now = reader.moment
        self._graph = Neighbourhood(reader)
        self._parts: dict[str, dict[str, float]] = defaultdict(dict)
        self._evidence: dict[str, float] = defaultdict(float)
        self._facts: dict[str, Facts] = {}
        self._turns: dict[str, Turn] = {}
        self._positions: dict[str, float] = {}
        self._tail: list[str] = []

    def hits(self) -> Hits:
        """Answer with one page."""
        query = self._request.query
        is_question = self._signals.named_date and len(query) <= QUESTION_LENGTH
        span = dates.named_in(query, self._now) if is_question else None
        keywords = self._match_text()
        enough = RELEVANT + min(CHANCE, 0.015 * math.log(max(1, keywords.entries / 50)))
        if span:
            self._match_date(span, enough)
        if max(self._evidence.values(), default=0) < enough:
            return self._as_plain_text()
        for key in [key for key in self._parts if self._evidence[key] < WORTH_LISTING]:
            del self._parts[key]
        self._use_links()
        for key in self._parts:
            self._weigh(key, span)
        self._rank_successors_first()

        ranked = list(dict.fromkeys([*self._ranked(), *self._tail]))
        hits = self._page(ranked, keywords)
        for hit in hits.hits:
            self._annotate(hit)
        return hits

    def _match_text(self) -> Keywords:
        query, signals, vectors = self._request.query, self._signals, self._vectors
        depth = POOL + self._request.offset + self._request.limit
        with ExitStack() as searching:
            nearest = (
                searching.enter_context(vectors.searching(self._reader, query, self._among, depth))
                if vectors
                else None
            )
            keywords = Keywords(self._reader, analysis.terms(query))
            if signals.typos:
                keywords.correct(query, vectors.model.knows if vectors and vectors.model else None)
            keywords.keep_rarest(POSTINGS_BUDGET)
            matches = list(keywords.matches(self._among, depth).items())
        passages = nearest.result() if nearest else []
        self._positions = {near.id: near.position for near in reversed(passages)}
        cosines: dict[str, float] = {}
        for near in passages[:POOL]:
            cosines.setdefault(near.id, near.cosine)
        self._blend(dict(matches[:POOL]), cosines)
        # Past the pool the two lists take turns, so that an order is the same on every page.
        rest = [(n, key, match.coverage) for n, (key, match) in enumerate(matches[POOL:])]
        rest += [(n, p.id, _evidence(0, p.cosine)) for n, p in enumerate(passages[POOL:])]
        self._tail = [key for _, key, evidence in sorted(rest) if evidence >= RELEVANT]
        return keywords

    def _blend(self, matches: Mapping[str, Match], cosines: Mapping[str, float]) -> None:
        by_words = _scaled({key: match.score for key, match in matches.items()}, 0, 0)
        by_meaning = _scaled(cosines, COSINE_NOISE, COSINE_SPREAD)
        for key in by_words | by_meaning:
            # A memory that has no vector yet is judged by its words alone, and not held back.
            embedded = bool(self._vectors and cosines and key not in self._vectors.pending)
            share = self._signals.meaning if embedded else 0
            self._parts[key] = {"keywords": (1 - share) * by_words.get(key, 0)}
            if embedded:
                self._parts[key]["meaning"] = share * by_meaning.get(key, 0)
            cosine = cosines.get(key, COSINE_NOISE) if embedded else None
            self._evidence[key] = _evidence(matches.get(key, Match(0, 0)).coverage, cosine)

    def _match_date(self, span: dates.Span, enough: float) -> None:
        """Put forward the memories of a named time, which need share no word with the question."""
        only_the_date = len(analysis.terms(self._request.query.replace(span.words, " "))) <= 1
        dated = self._among._replace(valid_after=span.start, valid_before=span.end)
        for key in search.filtered(self._reader, dated, POOL):
            self._parts[key]["date"] = 0.1 * self._signals.named_date
            self._evidence[key] += enough if only_the_date else WORTH_LISTING

    def _as_plain_text(self) -> Hits:
        """With no query, list everything; with one that has no telling word, look for it as is."""
        query = self._request.query.strip()
        if not query:
            return page.listing(self._reader, self._request, self._among)
        if analysis.terms(query):
            return self._page([])
        return self._page(list(search.containing(self._reader, [query], self._among)))

    def _page(self, ranked: list[str], keywords: Keywords | None = None) -> Hits:
        offset = self._request.offset
        ids = ranked[offset : offset + self._request.limit]
        return page.of(
            self._reader, self._graph, ids, len(ranked), offset, keywords, self._positions
        )

    def _use_links(self) -> None:
        leaders = self._ranked()[:LEADERS]
        seeds = leaders[:SEEDS] if self._signals.links else []
        self._graph.load(leaders)
        self._describe([*self._parts, *self._graph.reach(seeds)])
        # The index may still name a memory that is gone.
        for key in self._parts.keys() - self._facts.keys():
            del self._parts[key]
        seeds = [key for key in seeds if key in self._parts]
        asking = {key for key in seeds if key in self._turns and self._turns[key].asks}
        gains = self._graph.spread({key: self._score(key) for key in seeds}, asking)
        for key, gain in gains.items():
            if key in self._facts and gain > (0 if key in self._parts else LINKED_ONLY):
                self._parts[key]["links"] = gain * self._signals.links

    def _weigh(self, key: str, span: dates.Span | None) -> None:
        """Scale a score by what is known about its memory."""
        facts, signals, parts = self._facts[key], self._signals, self._parts[key]
        valid_from = datetime.fromisoformat(facts.valid_from)
        shares = {}
        if span and span.start <= valid_from < span.end:
            shares["date"] = signals.named_date
        if turn := self._turns.get(key):
            if conversation.is_by_named_speaker(turn, self._request.query):
                shares["speaker"] = signals.named_speaker
            shares["short turn"] = conversation.brevity(turn, signals.short_turns)
        shares["importance"] = signals.importance * (facts.importance - 0.5)
        shares["recency"] = signals.recency * 0.5 ** (max(0, (self._now - valid_from).days) / 180)
        if facts.project in self._own_project:
            shares["project"] = signals.own_project
        for name, share in shares.items():
            if share:
                parts[name] = parts.get(name, 0) + share * self._score(key)

    def _rank_successors_first(self) -> None:
        """Give replaced advice's score to what replaced it, and rank it below."""
        lines = self._graph.successors(self._ranked()[:LEADERS])
        self._describe(key for line in lines.values() for key in line)
        before = {key: self._score(key) for key in lines}
        for old, line in lines.items():
            if line[-1] in self._facts:
                latest = self._parts[line[-1]]
                gain = max(0, before[old] - self._score(line[-1]))
                latest["replaces"] = latest.get("replaces", 0) + gain
                self._evidence[line[-1]] = max(self._evidence[line[-1]], self._evidence[old])
        for old, line in sorted(lines.items(), key=lambda item: len(item[1])):
            later = [self._score(key) for key in line if key in self._parts]
            self._parts[old]["replaced"] = 0.8 * min([before[old], *later]) - self._score(old)

    def _annotate(self, hit: Hit) -> None:
        key = hit.memory.id
        hit.score = round(self._score(key), 4)
        hit.parts = {name: round(part, 4) for name, part in self._parts[key].items()}
        hit.match = _hint(self._evidence[key])

    def _describe(self, ids: Iterable[str]) -> None:
        if wanted := sorted(set(ids) - self._facts.keys()):
            found = search.facts(self._reader, wanted, self._among)
            self._facts |= {facts.id: facts for facts in found}
            turns = [facts.id for facts in found if facts.type == MemoryType.CONVERSATION]
            self._turns |= {turn.id: turn for turn in search.turns(self._reader, turns)}

    def _score(self, key: str) -> float:
        return sum(self._parts[key].values())

    def _ranked(self) -> list[str]:
        """Best first. Of equals the newer leads, then the order of ids."""
        newest = sorted(
            sorted(self._parts),
            key=lambda k: self._facts[k].valid_from if k in self._facts else "",
            reverse=True,
        )
        return sorted(newest, key=lambda key: -round(self._score(key), 6))


def _scaled(scores: Mapping[str, float], noise: float, least_spread: float) -> dict[str, float]:
    """Put ordered scores on a scale from the pool's last (0) to its first (1)."""
    ordered = list(scores.values())
    floor = max(noise, ordered[-1] if len(ordered) > POOL // 2 else 0)
    if ordered and ordered[0] - floor < 0.1 * floor:
        # All are about equally good, and stretching their differences would only magnify noise.
        floor = max(noise, 0.9 * floor)
    spread = max(ordered[0] - floor, least_spread, 1e-9) if ordered else 1
    return {key: max(0, score - floor) / spread for key, score in scores.items()}


def _evidence(coverage: float, cosine: float | None) -> float:
    """How surely a memory is about the question, whatever else the store holds."""
    if cosine is None:
        return coverage
    return max(0.5 * coverage + 0.65 * cosine, cosine - 0.05)


def _hint(evidence: float) -> Literal["high", "medium", "low"]:
    return "high" if evidence >= HIGH else "medium" if evidence >= MEDIUM else "low"
