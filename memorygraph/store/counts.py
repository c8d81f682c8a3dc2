"""Counts the keyword index's entries and postings, and keeps those counts between writes.

A large count is slow to take, and a few writes hardly change it. So it is kept until the writes
since could have changed it by a hundredth. A count below a hundred is therefore always exact.
"""

from collections.abc import Sequence
from typing import NamedTuple

from memorygraph.store.session import Counted, Session

# When more counts than this are kept, all are forgotten.
MAX_KEPT = 10_000
# The key of a caller's whole index. No term is empty.
_EVERY_TERM = ""


class Corpus(NamedTuple):
    """How many memories the keyword index has, and how many terms they have on average."""

    entries: int
    average_length: float


def everyones_entries(session: Session) -> int:
    """The size of the whole index, whoever asks."""
    if not (size := session.shared.index_size) or size.revision != session.revision:
        entries = int(session.value("index/size") or 0)
        size = session.shared.index_size = Counted(entries, session.revision, entries)
    return size.memories


def corpus(session: Session) -> Corpus:
    if not (kept := _kept(session, _EVERY_TERM)):
        (row,) = session.run("search/corpus") or [{"entries": 0, "length": 0}]
        kept = _keep(session, _EVERY_TERM, row["entries"], int(row["length"] or 0))
    return Corpus(kept.memories, kept.length / max(1, kept.memories) or 1)


def of_terms(session: Session, terms: Sequence[str]) -> dict[str, int]:
    """In how many memories each term is. Those that are in none are left out."""
    found = {term: kept for term in terms if (kept := _kept(session, term))}
    if missing := [term for term in terms if term not in found]:
        rows = session.run("search/term_counts", terms=missing)
        counted = {row["term"]: row["memories"] for row in rows}
        found |= {term: _keep(session, term, counted.get(term, 0)) for term in missing}
    return {term: found[term].memories for term in terms if found[term].memories}


def _kept(session: Session, term: str) -> Counted | None:
    if not (kept := session.shared.counts.get((session.sees, term))):
        return None
    # One write may add or delete many memories, which shows in the size of the index.
    writes = abs(session.revision - kept.revision)
    growth = abs(everyones_entries(session) - kept.index_size)
    return kept if max(writes, growth) <= kept.memories // 100 else None


def _keep(session: Session, term: str, memories: int, length: int = 0) -> Counted:
    if len(session.shared.counts) > MAX_KEPT:
        session.shared.counts.clear()
    counted = Counted(memories, session.revision, everyones_entries(session), length)
    session.shared.counts[session.sees, term] = counted
    return counted
