"""Decides which memories a prompt or a failure is so surely about that they are told unasked.

Recall orders memories against each other. This judges each one alone, and against one sentence
at a time, so that the rest of a long prompt or log neither hides a match nor adds up to one.
"""

from collections.abc import Collection
from contextlib import ExitStack
from functools import lru_cache
from typing import NamedTuple

from memorygraph.models.records import Memory
from memorygraph.search import evidence
from memorygraph.search.keywords import Keywords
from memorygraph.search.vectors import Vectors
from memorygraph.store import search
from memorygraph.store.reader import Reader
from memorygraph.store.search import Filter
from memorygraph.text import analysis, everyday, sentences

# Of a longer text, the first third of this many parts and the last two thirds are read.
MAX_PARTS = 150
MAX_TERMS = 200
POSTINGS_BUDGET = 40_000
CANDIDATES = 20
# How many parts are also searched for by meaning.
EMBEDDED_PARTS = 3
# A long memory has most words somewhere, so they must be within this many words of each other.
WINDOW = 80
MAX_CHARACTERS = 20_000

# The evidence that is enough. Unrelated errors look much more alike than unrelated prompts.
ENOUGH_FOR_A_PROMPT, ENOUGH_FOR_AN_ERROR = 0.42, 0.6
# A prompt of at most this many terms shares one with many memories, and needs more.
FEW_TERMS, ENOUGH_FOR_FEW_TERMS = 3, 0.58
# A memory must have this share of the words of an error's message, or cover nearly all of its
# line with a long quotation. Otherwise it only shares the error's class or its opening.
MOST_OF_A_MESSAGE, NEARLY_ALL, LONG_QUOTE = 0.6, 0.8, 5
# Among more memories than this, it takes more.
FEW = 70
# A further memory must have this share of the best one's evidence.
CLOSE_FOR_A_PROMPT, CLOSE_FOR_AN_ERROR = 0.8, 0.95
# Without meaning to confirm them, words count for less.
WORDS_ALONE = 0.85
# One shared word covers at most this much of a part, however short that is.
ONE_WORD = 0.4
# A memory quotes a part if it has this many of its telling words in a row, and this much of it.
QUOTE_WORDS, QUOTE_COVERAGE = 3, 0.35
# Among more memories than this, chance is allowed for no further.
MANY = 1000
# What is added to the evidence.
FOR_A_QUOTED_WORD, FOR_A_SHARED_FILE = 0.02, 0.05


class Relevant(NamedTuple):
    memory: Memory
    evidence: float


class _Text(NamedTuple):
    """A memory's text, prepared for comparing."""

    terms: set[str]
    windows: list[set[str]]
    words: list[str]


class Relevance:
    """One prompt, or the output of one command that failed."""

    def __init__(self, reader: Reader, vectors: Vectors | None, text: str, is_error: bool) -> None:
        self._reader, self._vectors, self._is_error = reader, vectors, is_error
        parts = sentences.split(everyday.without_grammar(text))
        if len(parts) > MAX_PARTS:
            parts = parts[: MAX_PARTS // 3] + parts[-2 * MAX_PARTS // 3 :]
        # Among other sentences, one such as "The log has this:" only leads up to them.
        parts = [part for part in parts if len(analysis.terms(part)) > 1] or parts
        if is_error:
            parts = [part for part in parts if not part.endswith(":")] or parts
        elif 1 < len(parts) <= EMBEDDED_PARTS:
            parts.insert(0, " ".join(parts))
        self._terms = {part: set(analysis.terms(part)) for part in parts}
        self.keywords = Keywords(reader, sorted(set().union(*self._terms.values())))
        self.keywords.keep_rarest(POSTINGS_BUDGET, MAX_TERMS)

    def among(self, among: Filter, files: Collection[str]) -> list[Relevant]:
        """List the memories that pass the filter and are relevant, the surest first."""
        memories = self._reader.memories(self.keywords.matches(among, CANDIDATES))
        cosines = self._cosines(self._most_promising(memories.values()), among)
        nearest = (key for found in cosines.values() for key in list(found)[:3])
        memories |= self._reader.memories(key for key in nearest if key not in memories)
        trust = {part: self._vectors.trust(part) for part in cosines} if self._vectors else {}
        found = []
        for memory in memories.values():
            best = max(
                self._evidence(part, memory, cosines.get(part, {}), trust.get(part, 0))
                for part in self._terms
            )
            listed = memory.context.files_involved if memory.context else []
            lift = FOR_A_SHARED_FILE if any(name in files for name in listed) else 0
            found.append(Relevant(memory, best + lift))
        found.sort(key=lambda relevant: -relevant.evidence)
        enough = ENOUGH_FOR_AN_ERROR if self._is_error else ENOUGH_FOR_A_PROMPT
        if found and found[0].evidence >= enough:
            enough += evidence.chance(search.count(self._reader, among, MANY), FEW)
        close = CLOSE_FOR_AN_ERROR if self._is_error else CLOSE_FOR_A_PROMPT
        return [each for each in found if each.evidence >= max(enough, close * found[0].evidence)]

    def _most_promising(self, memories: Collection[Memory]) -> list[str]:
        def best_coverage(part: str) -> float:
            return max((self._coverage(part, _prepared(m)) for m in memories), default=0)

        return sorted(self._terms, key=best_coverage, reverse=True)[:EMBEDDED_PARTS]

    def _cosines(self, parts: list[str], among: Filter) -> dict[str, dict[str, float]]:
        """For each part, the memories nearest in meaning, the nearest first."""
        if not self._vectors:
            return {}
        with ExitStack() as searching:
            searches = {
                part: searching.enter_context(
                    self._vectors.searching(self._reader, part, among, CANDIDATES)
                )
                for part in parts
            }
        cosines: dict[str, dict[str, float]] = {}
        for part, passages in searches.items():
            for near in passages.result():
                cosines.setdefault(part, {}).setdefault(near.id, near.cosine)
        return cosines

    def _evidence(
        self, part: str, memory: Memory, cosines: dict[str, float], trust: float
    ) -> float:
        text = _prepared(memory)
        coverage = self._coverage(part, text)
        if not coverage and memory.id not in cosines:
            return 0
        if not analysis.terms(sentences.subject(part)).keys() <= text.terms:
            return 0
        if everyday.is_all(part) and not everyday.is_named_by(part, memory.title):
            return 0
        quoted = 0
        if coverage >= QUOTE_COVERAGE:
            quoted = sentences.quoted_words(sentences.words(part), text.words)
        if self._is_error and (quoted < LONG_QUOTE or coverage < NEARLY_ALL):
            said = sentences.plain_terms(part)
            if len(said & text.terms) < MOST_OF_A_MESSAGE * len(said):
                return 0
        if self._vectors and memory.id in self._vectors.pending:
            trust = 0
        with_meaning = evidence.strength(coverage, cosines.get(memory.id, 0))
        found = evidence.trusting(trust, with_meaning, WORDS_ALONE * coverage)
        if quoted >= QUOTE_WORDS:
            return max(found, evidence.HIGH) + FOR_A_QUOTED_WORD * min(quoted, 10)
        is_short = len(self._terms[part]) <= FEW_TERMS
        return 0 if is_short and found < ENOUGH_FOR_FEW_TERMS else found

    def _coverage(self, part: str, text: _Text) -> float:
        terms = self._terms[part]
        if terms.isdisjoint(text.terms):
            return 0
        held = max((terms & window for window in text.windows), key=self.keywords.weight_of)
        share = self.keywords.weight_of(held) / self.keywords.weight_to_cover(terms)
        return min(1, share, ONE_WORD * len(held))


def _prepared(memory: Memory) -> _Text:
    heading = " ".join([memory.title, *memory.tags])
    return _prepare(heading, f"{memory.summary or ''}\n{memory.content[:MAX_CHARACTERS]}")


@lru_cache(maxsize=100)
def _prepare(heading: str, body: str) -> _Text:
    always = set(analysis.terms(heading))
    tokens = [analysis.token_terms(token) for token in analysis.tokens(body)]
    starts = range(0, max(1, len(tokens) - WINDOW // 2), WINDOW // 2)
    windows = [always.union(*tokens[at : at + WINDOW]) for at in starts]
    return _Text(always.union(*tokens), windows, sentences.words(f"{heading}\n{body}"))
