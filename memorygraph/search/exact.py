"""Search: every memory that has the words asked for and passes the filters, best first."""

from collections import Counter
from collections.abc import Collection

from memorygraph.models.requests import SearchQuery
from memorygraph.models.results import Hits
from memorygraph.search import page
from memorygraph.search.filters import Filter
from memorygraph.search.graph import Neighbourhood
from memorygraph.search.keywords import Keywords
from memorygraph.store.database import EVERYTHING
from memorygraph.store.store import Store, When
from memorygraph.text import analysis


def search(
    store: Store, request: SearchQuery, among: Filter, within: Collection[str] | None = None
) -> Hits:
    """Answer with one page. Without a query, the order is importance, then the newest first."""
    when = When(request.as_of, request.known_at)
    ranked = among.passing(
        store.db,
        languages=[name.lower() for name in request.languages] or None,
        frameworks=[name.lower() for name in request.frameworks] or None,
        min_confidence=request.min_confidence,
        min_effectiveness=request.min_effectiveness,
        created_after=request.created_after,
        created_before=request.created_before,
    )
    if within is not None:
        ranked = [key for key in ranked if key in within]
    phrases = [phrase for phrase in map(str.strip, request.terms or [request.query]) if phrase]
    keywords = None
    if phrases:
        scores: dict[str, float] = {}
        found_by: Counter[str] = Counter()
        for phrase in phrases:
            matched, own = _matches(store, phrase, request.search_tolerance)
            found_by.update(matched.keys())
            scores |= {key: scores.get(key, 0) + score for key, score in matched.items()}
            keywords = keywords or own
            keywords.weights |= own.weights
            keywords.corrections |= own.corrections
        needed = len(phrases) if request.match_mode == "all" else 1
        ranked = [key for key in ranked if found_by[key] >= needed]
        ranked.sort(key=lambda key: -scores[key])
    if request.relationship_filter:
        links = store.steps_at(ranked, when, request.relationship_filter)
        linked = {end for link in links for end in link.ends}
        ranked = [key for key in ranked if key in linked]
    return page.of(store, Neighbourhood(store, when), ranked, request, keywords)


def containing(store: Store, text: str) -> set[str]:
    """The memories that hold a text exactly, but for its case."""
    return set(store.db.column("search/containing", text=text))


def _matches(store: Store, phrase: str, tolerance: str) -> tuple[dict[str, float], Keywords]:
    """Score one phrase. Holding it as written doubles a memory's score."""
    keywords = Keywords(store.db, analysis.terms(phrase))
    if tolerance == "fuzzy":
        keywords.correct(phrase)
    keywords.keep_rarest(EVERYTHING)
    scores = {key: match.score for key, match in keywords.matches(Filter(), EVERYTHING).items()}
    literal = {key: 2 * scores.get(key, 0) for key in containing(store, phrase)}
    if tolerance == "strict":
        return literal, keywords
    if len(analysis.tokens(phrase)) == 1 and len(analysis.terms(phrase)) > 1:
        # One identifier is one word: a single part of it is no match.
        scores = {key: scores[key] for key in _with_all_parts(store, phrase) if key in scores}
    return scores | literal, keywords


def _with_all_parts(store: Store, identifier: str) -> set[str]:
    parts = analysis.parts(identifier)
    found = Counter(key for part in parts for key in store.db.column("search/posted", term=part))
    return {key for key, count in found.items() if count == len(parts)}
