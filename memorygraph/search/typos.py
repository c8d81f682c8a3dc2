"""Finds the terms that a misspelt or shortened word was meant to be."""

import string
from functools import partial

from rapidfuzz.distance import OSA

from memorygraph.store import search
from memorygraph.store.reader import Reader
from memorygraph.text import analysis

SHORTEST = 4
LONGEST = 30
# From this length on, two slips are forgiven.
LONG = 8


def is_correctable(token: str) -> bool:
    """Only plain words are corrected: a code or a number that differs is another thing."""
    return token.isalpha() and token.isascii() and SHORTEST <= len(token) <= LONGEST


def corrections(reader: Reader, word: str) -> dict[str, int]:
    """Find the terms that one slip explains; failing that, completions and two slips.

    Each comes with the number of the caller's memories that have it.
    """
    count = partial(search.term_counts, reader)
    word = word.lower()
    stem = analysis.stem(word)
    # Slips are tried before stemming, since one in the ending ("pooilng") changes the stem.
    near = {analysis.stem(variant) for variant in _one_slip(word)} - {stem}
    starting = search.terms_starting(reader, word[:3], len(word) + 12)
    found = count([t for t in starting if t in near or (t.startswith(word) and t.isalpha())])
    if not found and len(word) > SHORTEST:
        others = sorted(term for term in near if len(term) >= 3 and term[:3] != word[:3])
        found = count(search.known_terms(reader, others))
    if not found and len(word) >= LONG:
        found = count(
            [
                t
                for t in starting
                if len(t) > SHORTEST and OSA.distance(stem, t, score_cutoff=2) <= 2
            ]
        )
    nearest = sorted(found.keys() - {stem}, key=lambda term: (OSA.distance(stem, term), term))
    return {term: found[term] for term in nearest[:3]}


def _one_slip(word: str) -> set[str]:
    variants = set()
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        variants |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        variants |= {
            head + letter + rest for letter in string.ascii_lowercase for rest in (tail, tail[1:])
        }
    return variants
