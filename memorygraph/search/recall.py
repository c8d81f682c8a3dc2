"""Recall: blends keywords with meaning, lets the graph have its say, and orders the result."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime

from memorygraph.models.kinds import MemoryType
from memorygraph.models.requests import RecallMemories
from memorygraph.models.results import Hit, Hits
from memorygraph.repository.projects import Project
from memorygraph.search import blending, conversation, evidence, files, page, resuming
from memorygraph.search.graph import Neighbourhood
from memorygraph.search.keywords import Keywords
from memorygraph.search.vectors import Vectors
from memorygraph.store import search
from memorygraph.store.reader import Reader
from memorygraph.store.search import Facts, Filter, Turn
from memorygraph.text import analysis, dates, questions

# How many candidates each of keywords and meaning puts forward. The last one scores zero.
POOL = 120
# The best of them pass their scores along links, and some more give way to their successors.
SEEDS = 25
LEADERS = 40
POSTINGS_BUDGET = 40_000

# Unless some memory has RELEVANT evidence, nothing is returned.
RELEVANT, WORTH_LISTING = 0.27, 0.17
# Among more memories than this, the best must clear RELEVANT by a margin.
FEW = 15

# What a memory must gain from links to be listed although it does not match.
LINKED_ONLY = 0.25


@dataclass(frozen=True)
class Signals:
    """The strength of each ranking signal. Zero switches one off."""

    meaning: float = 0.45
    shared_files: float = 0.7
    first_line: float = 2.0
    links: float = 1.0
    named_date: float = 1.0
    named_speaker: float = 0.6
    short_turns: float = 0.25
    typos: bool = True
    # The share of its score that a memory loses.
    retired: float = 0.25
    captured: float = 0.2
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
        request: RecallMemories,
        among: Filter,
        own_project: Project,
        signals: Signals = Signals(),
    ) -> None:
        self._reader = reader
        self._vectors = vectors if signals.meaning else None
        self._request = request
        self._among = among
        self._project, self._own_project = own_project, own_project.scope
        self._signals = signals
        self._now = reader.moment
        self._graph = Neighbourhood(reader)
        self._parts: dict[str, dict[str, float]] = defaultdict(dict)
        self._evidence: dict[str, float] = defaultdict(float)
        self._agreement: dict[str, float] = {}
        self._facts: dict[str, Facts] = {}
        self._turns: dict[str, Turn] = {}
        self._positions: dict[str, float] = {}
        self._tail: list[str] = []

    def hits(self) -> Hits:
        """Answer with one page."""
        query = self._request.query
        # The dates in a pasted log are not what is being asked about.
        is_question = self._signals.named_date and len(query) <= questions.QUESTION_LENGTH
        span = dates.named_in(query, self._now) if is_question else None
        if listed := self._without_subject(span):
            return self._page(listed)
        keywords = self._match_text()
        enough = RELEVANT + evidence.chance(keywords.entries, FEW)
        if max(self._evidence.values(), default=0) < enough:
            return self._as_plain_text()
        if span:
            self._match_date(span)
        for key in [key for key in self._parts if self._evidence[key] < WORTH_LISTING]:
            del self._parts[key]
        for key, closeness in self._by_files().items():
            self._parts[key]["files"] = self._signals.shared_files * closeness
        self._use_links()
        for key in self._parts:
            self._weigh(key, span)
        self._rank_successors_first()

        ranked = list(dict.fromkeys([*self._ranked(), *self._tail]))
        hits = self._page(ranked, keywords)
        for hit in hits.hits:
            self._annotate(hit)
        return hits

    def own_leaders(self) -> list[tuple[Facts, float]]:
        """After `hits`: the best memories of the caller's project, with their scores."""
        known = [self._facts[key] for key in self._ranked()[:POOL] if key in self._facts]
        return [(each, self._score(each.id)) for each in known if each.project in self._own_project]

    def _without_subject(self, span: dates.Span | None) -> list[str]:
        """List what answers a question that names only a time or files, or asks what is open."""
        query, among = self._request.query, self._among
        if span and questions.has_no_subject(query.replace(span.words, " ")):
            return resuming.of_a_time(self._reader, span, among, self._own_project)
        if len(query) <= questions.QUESTION_LENGTH and questions.asks_to_resume(query):
            tasks = resuming.open_tasks(self._reader, among.projects or self._own_project or None)
            self._describe(tasks)
            return [key for key in tasks if key in self._facts]
        closeness = {} if query.strip() else self._by_files()
        return sorted(closeness, key=lambda key: -closeness[key])

    def _match_text(self) -> Keywords:
        query, signals, vectors = self._request.query, self._signals, self._vectors
        depth = POOL + self._request.offset + self._request.limit
        trust = vectors.trust(query) if vectors else 0
        with ExitStack() as searching:
            nearest = None
            if vectors and trust:
                by_meaning = vectors.searching(self._reader, query, self._among, depth)
                nearest = searching.enter_context(by_meaning)
            keywords = Keywords(self._reader, analysis.terms(query))
            if signals.typos:
                keywords.correct(query, vectors.model.knows if vectors and vectors.model else None)
            title, _, below = query.strip().partition("\n")
            if below and signals.first_line:
                keywords.stress(analysis.terms(title), 1 + signals.first_line)
            keywords.keep_rarest(POSTINGS_BUDGET)
            matches = list(keywords.matches(self._among, depth).items())
        passages = nearest.result() if nearest else []
        self._positions = {near.id: near.position for near in reversed(passages)}
        pending = vectors.pending if vectors else ()
        blends = blending.blend(
            dict(matches[:POOL]), passages[:POOL], signals.meaning, trust, pending
        )
        for key, blend in blends.items():
            self._parts[key], self._evidence[key], self._agreement[key] = blend
        # Past the pool the two lists take turns, so that an order is the same on every page.
        rest = [(n, key, match.coverage) for n, (key, match) in enumerate(matches[POOL:])]
        rest += [
            (n, p.id, trust * evidence.strength(0, p.cosine)) for n, p in enumerate(passages[POOL:])
        ]
        self._tail = [key for _, key, sureness in sorted(rest) if sureness >= RELEVANT]
        return keywords

    def _match_date(self, span: dates.Span) -> None:
        """Put forward the memories of a named time that have any word of the question."""
        self._describe(key for key, parts in self._parts.items() if parts["keywords"])
        for key, facts in self._facts.items():
            if span.holds(datetime.fromisoformat(facts.valid_from)):
                self._parts[key]["date"] = 0.1 * self._signals.named_date
                self._evidence[key] += WORTH_LISTING

    def _by_files(self) -> dict[str, float]:
        """Another project's file of the same name is another file."""
        if not self._request.files or not self._signals.shared_files:
            return {}
        among, project = self._among, self._among.projects or self._own_project
        names = files.spellings(self._request.files, self._project)
        return files.closeness(self._reader, names, among._replace(in_scope_of=project or None))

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
        return page.build(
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
        if span and span.holds(valid_from):
            shares["date"] = signals.named_date
        if turn := self._turns.get(key):
            if conversation.is_by_named_speaker(turn, self._request.query):
                shares["speaker"] = signals.named_speaker
            shares["short turn"] = conversation.brevity(turn, signals.short_turns)
        if facts.valid_until and datetime.fromisoformat(facts.valid_until) <= self._now:
            shares["retired"] = -signals.retired
        if facts.is_captured:
            shares["captured"] = -signals.captured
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
        is_report = questions.is_report(self._request.query)
        hit.match = evidence.label(
            self._evidence[key], self._agreement.get(key, 1) if is_report else 1
        )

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

        def rank(key: str) -> tuple[int, str]:
            facts = self._facts.get(key)
            return round(1e6 * self._score(key)), facts.valid_from if facts else ""

        return sorted(sorted(self._parts), key=rank, reverse=True)
