"""The queries that recall and search are made of."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import Executor, Future
from datetime import datetime
from typing import Any, NamedTuple

from memorygraph.engines.base import Row, T
from memorygraph.models.kinds import RelationshipType
from memorygraph.models.records import Memory
from memorygraph.store import counts
from memorygraph.store.postings import HAS_PATTERN, file_term, fingerprint
from memorygraph.store.reader import Reader
from memorygraph.store.session import EVERYTHING, PRESENT

# Up to this many memories, a filter is tested on every match at once.
SMALL_STORE = 1000
# Above this many memories, the engine's vector index is used, if it has one.
INDEXED_FROM = 2000
# The index is approximate, so it is asked for this many times the passages that are needed...
SURPLUS = 2
# ...and, if too few of them pass, for this many times more...
WIDENING = 4
# ...but for no more than this. A filter that needs more is narrow enough for an exact search.
MAX_REACH = 5000


class Filter(NamedTuple):
    """Which memories may be found. None lets everything pass, and in a list any value will do."""

    memory_types: Sequence[str] | None = None
    projects: Sequence[str] | None = None
    # Besides those of the `projects`, the memories that were stored in this folder pass.
    folder: str | None = None
    tags: Sequence[str] | None = None
    min_importance: float | None = None
    languages: Sequence[str] | None = None
    frameworks: Sequence[str] | None = None
    min_confidence: float | None = None
    min_effectiveness: float | None = None
    created_after: datetime | None = None
    created_before: datetime | None = None
    valid_after: datetime | None = None
    valid_before: datetime | None = None
    ids_among: Sequence[str] | None = None
    # A project's names. Its own memories pass, and those that hold everywhere.
    in_scope_of: Sequence[str] | None = None
    is_captured: bool | None = None


class KeywordScore(NamedTuple):
    """A BM25 score, and the weight of the terms that the memory has."""

    id: str
    score: float
    matched: float


class Nearness(NamedTuple):
    """A passage: its memory, its cosine with the query, and how far into the text it is."""

    id: str
    cosine: float
    position: float


class Facts(NamedTuple):
    """What ranking needs to know about a memory."""

    id: str
    type: str
    importance: float
    valid_from: str
    valid_until: str | None
    project: str | None
    is_captured: bool


class Turn(NamedTuple):
    """What ranking needs to know about the text of a turn in a conversation."""

    id: str
    length: int
    opening: str
    asks: bool


def beside(reader: Reader, threads: Executor, work: Callable[[Reader], T]) -> Future[T]:
    """Search on a second connection. The caller must wait for this before its own read ends."""
    return threads.submit(reader.session.beside, lambda second: work(Reader(second)))


def corpus(reader: Reader) -> counts.Corpus:
    return counts.corpus(reader.session)


def term_counts(reader: Reader, terms: Sequence[str]) -> dict[str, int]:
    """In how many memories each term is. Those that are in none are left out."""
    return counts.of_terms(reader.session, terms)


def terms_starting(reader: Reader, prefix: str, max_length: int) -> list[str]:
    """These may be anyone's terms, so pass them through `term_counts` before showing any."""
    return reader.session.column("search/terms_starting", prefix=prefix, max_length=max_length)


def known_terms(reader: Reader, terms: Sequence[str]) -> list[str]:
    """These may be anyone's terms, so pass them through `term_counts` before showing any."""
    return reader.session.column("index/known_terms", terms=terms)


def with_term(reader: Reader, term: str) -> list[str]:
    return reader.session.column("search/posted", term=term)


def with_same_text(reader: Reader, memory: Memory, waiting: Sequence[Memory]) -> list[Memory]:
    """The memories with this one's text, among those indexed and those `waiting` to be."""
    ids = with_term(reader, fingerprint(memory))
    ids += [other.id for other in waiting if other.content == memory.content]
    return list(reader.memories(ids).values())


def by_keywords(
    reader: Reader, weights: Mapping[str, float], among: Filter, limit: int
) -> list[KeywordScore]:
    """The memories that match weighted terms best, best first."""
    terms = [{"text": term, "weight": weight} for term, weight in sorted(weights.items())]
    length = corpus(reader).average_length
    found = _best(reader, "search/keywords", among, limit, terms=terms, average_length=length)
    return [KeywordScore(row["id"], row["score"], row["matched"]) for row in found]


def count_with_any(reader: Reader, terms: Collection[str], among: Filter) -> int:
    return int(reader.session.value("search/keyword_count", terms=sorted(terms), **among._asdict()))


def by_meaning(reader: Reader, vector: list[float], among: Filter, limit: int) -> list[Nearness]:
    """The passages nearest to a vector, best first."""
    session = reader.session
    has_index = "search/vectors_indexed" in session.shared.queries
    if has_index and counts.everyones_entries(session) > INDEXED_FROM and limit <= MAX_REACH:
        found = _nearest_by_index(reader, vector, among, limit)
    else:
        found = _best(reader, "search/vectors", among, limit, vector=vector)
    # Engines differ in the last digits, which must not change an order.
    passages = (Nearness(row["id"], round(row["cosine"], 5), row["position"]) for row in found)
    return sorted(passages, key=lambda near: (-near.cosine, near.id, near.position))


def filtered(reader: Reader, among: Filter, limit: int = EVERYTHING, offset: int = 0) -> list[str]:
    """A page of the memories that pass, the most important and then the newest first."""
    end = min(offset + limit, EVERYTHING)
    return reader.session.column("search/filtered", limit=end, **among._asdict())[offset:]


def count(reader: Reader, among: Filter, up_to: int | None = None) -> int:
    return int(reader.session.value("search/filtered_count", limit=up_to, **among._asdict()))


def containing(reader: Reader, texts: Sequence[str], among: Filter) -> dict[str, list[str]]:
    """The memories that hold any of these texts, each with those that it holds."""
    return _texts_by_memory(reader.session.run("search/containing", texts=texts, **among._asdict()))


def containing_among(
    reader: Reader, texts: Sequence[str], ids: Sequence[str]
) -> dict[str, list[str]]:
    """The same as `containing`, reading only the given memories."""
    found = reader.session.run("search/containing_among", texts=texts, ids=ids) if ids else []
    return _texts_by_memory(found)


def linked(reader: Reader, types: Sequence[RelationshipType]) -> list[str]:
    """The memories that have a link of these types."""
    at = reader.moment
    return reader.session.column("search/linked", types=types, earliest=at, latest=at)


def facts(reader: Reader, ids: Sequence[str], among: Filter) -> list[Facts]:
    """Describe those of these memories that pass the filter."""
    return [Facts(**row) for row in reader.session.run("search/facts", ids=ids, **among._asdict())]


def turns(reader: Reader, ids: Sequence[str]) -> list[Turn]:
    found = reader.session.run("search/turns", ids=ids) if ids else []
    return [
        Turn(row["id"], row["length"] or len(row["opening"]), row["opening"], row["asks"])
        for row in found
    ]


def listing_files(
    reader: Reader, names: Sequence[str], among: Filter, limit: int
) -> list[tuple[str, str]]:
    """The memories that list files by these names, the latest first, once with each name."""
    terms = list(map(file_term, names))
    arguments = {"names": names, "terms": terms, "limit": limit, **among._asdict()}
    found = reader.session.run("search/listing_files", **arguments) if names else []
    return [(row["id"], row["name"]) for row in found]


def files_of(reader: Reader, ids: Sequence[str]) -> dict[str, list[str]]:
    found = reader.session.run("search/files_of", ids=ids) if ids else []
    return {row["id"]: row["files"] or [] for row in found}


def listing_patterns(reader: Reader, among: Filter, limit: int) -> list[tuple[str, str]]:
    """The memories that list patterns as their files, once with each pattern."""
    found = reader.session.run(
        "search/listing_patterns", terms=[HAS_PATTERN], limit=limit, **among._asdict()
    )
    return [(row["id"], row["pattern"]) for row in found]


def _best(reader: Reader, query: str, among: Filter, limit: int, **arguments: Any) -> list[Row]:
    """Run a ranking query for its `limit` best rows that pass, however narrow the filter."""
    session, limit = reader.session, min(limit, EVERYTHING)
    arguments |= {"limit": limit, **among._asdict()}
    if among == Filter() and session.sees is None and session.when == PRESENT:
        return session.run(query, reach=limit, **arguments)
    if corpus(reader).entries > max(SMALL_STORE, 4 * limit):
        # Most filters pass enough of the leaders, and testing every match costs far more.
        found = session.run(query, reach=4 * limit, **arguments)
        if len(found) == limit:
            return found
    return session.run(query, reach=None, **arguments)


def _nearest_by_index(reader: Reader, vector: list[float], among: Filter, limit: int) -> list[Row]:
    """Ask the index for ever more passages until enough of them pass, or else search exactly."""
    session, arguments = reader.session, {"vector": vector, "limit": limit, **among._asdict()}
    visible_share = max(1, corpus(reader).entries) / counts.everyones_entries(session)
    reach = math.ceil(SURPLUS * limit / visible_share)
    while reach <= MAX_REACH:
        found = session.run("search/vectors_indexed", reach=reach, **arguments)
        if len(found) == limit:
            return found
        reach *= WIDENING
    return session.run("search/vectors_among", **arguments)


def _texts_by_memory(found: list[Row]) -> dict[str, list[str]]:
    held: dict[str, list[str]] = {}
    for row in found:
        held.setdefault(row["id"], []).append(row["text"])
    return held
