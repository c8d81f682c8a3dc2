"""Finds the memories that are about the files which a caller is working on."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from memorygraph.store import search
from memorygraph.store.reader import Reader
from memorygraph.store.search import Filter

# Of each file's memories, only this many of the latest count.
LATEST = 30
MAX_ROWS = 2000


def spellings(files: Iterable[str], roots: Sequence[str]) -> dict[str, str]:
    """Map each way in which a memory may list these files to the path within the project."""
    found = {}
    roots = [root.replace("\\", "/") for root in roots]
    for given in files:
        inner = given.replace("\\", "/").removeprefix("./")
        for root in reversed(roots):
            inner = inner.removeprefix(f"{root}/")
        for name in (inner, f"./{inner}", *(f"{root}/{inner}" for root in roots)):
            found[name] = found[name.replace("/", "\\")] = inner
        found[given] = inner
    return found


def closeness(reader: Reader, names: dict[str, str], among: Filter) -> dict[str, float]:
    """Score the memories that list any of these spellings, the closest with 1.

    A file that few memories list says more than one that many do. Of one file's memories the
    latest count most, since they describe the code that is there now.
    """
    newest_first = defaultdict(list)
    for key, name in search.listing_files(reader, list(names), among, MAX_ROWS):
        newest_first[names[name]].append(key)
    entries = search.corpus(reader).entries
    scores: dict[str, float] = defaultdict(float)
    for ids in newest_first.values():
        rarity = math.log(2 + entries / len(ids))
        for rank, key in enumerate(ids[:LATEST], 1):
            scores[key] += rarity / math.sqrt(rank)
    best = max(scores.values(), default=1)
    return {key: score / best for key, score in scores.items()}
