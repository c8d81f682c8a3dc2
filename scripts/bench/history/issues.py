"""Asks with the text of issues, and counts how often the files of their fixes are named."""

import json
import math
import re
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from memorygraph.client.client import Client
from memorygraph.history.likely_files import is_source
from memorygraph.models.fields import MAX_QUERY
from memorygraph.text import analysis
from scripts import pages
from scripts.bench.history.rig import Rig, for_clone
from scripts.bench.hooks import await_vectors

Json = dict[str, Any]


class Answer(NamedTuple):
    """By method, the files that it names. The times are with the likely files and without."""

    wanted: set[str]
    named: dict[str, list[str]]
    seconds: float
    plain_seconds: float
    # Each hit's label, and whether it lists a file of the fix.
    labels: list[tuple[str, bool]]


def table(folder: Path, clones: list[Path]) -> str:
    """The folder has a file of issues for each clone, named like it."""
    found = [each for clone in clones for each in answers(folder / f"{clone.name}.jsonl", clone)]
    rows = []
    for method in found[0].named:
        shares = [
            statistics.fmean(each.wanted <= set(each.named[method][:first]) for each in found)
            for first in (1, 3, 5)
        ]
        rows.append([method, *(f"{share:.0%}" for share in shares)])
    ours = statistics.median(each.seconds for each in found)
    plain = statistics.median(each.plain_seconds for each in found)
    by_label = defaultdict(list)
    for label, is_right in (pair for each in found for pair in each.labels):
        by_label[label].append(is_right)
    labels = ", ".join(
        f"{statistics.fmean(by_label[label]):.0%} of the {len(by_label[label])} called {label}"
        for label in ("high", "medium", "low")
        if by_label[label]
    )
    return (
        f"{pages.table([f'{len(found)} issues', 'First', 'In three', 'In five'], rows)}\n\n"
        f"Such a recall takes {ours * 1000:.0f} ms at the median, and {plain * 1000:.0f} ms "
        f"without the likely files.\nOf the hits, these list a file of the fix:\n{labels}."
    )


def answers(file: Path, clone: Path) -> Iterator[Answer]:
    with for_clone(clone) as rig:
        # From outside the checkout, a recall finds the same memories and looks for no files.
        outside = rig.client_in(rig.root.parent)
        for issue in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
            rig.go_to(issue["base_commit"])
            await_vectors(rig.client)
            query = issue["text"][:MAX_QUERY]
            hits = outside.call("recall_memories", {"query": query, "limit": 5})["hits"]
            # A conversation's first call also learns about the new commit of the checkout.
            rig.client.call("recall_memories", {"query": "fix"})
            reply, seconds = timed(rig.client, query)
            _, plain_seconds = timed(outside, query)
            likely = re.search(r"^Likely files: (.*)", reply, re.MULTILINE)
            listed = [hit["memory"]["context"]["files_involved"] for hit in hits]
            named = {
                "The line `Likely files`": likely[1].split(", ") if likely else [],
                "The files of the hits, in order": list(
                    dict.fromkeys(name for files in listed for name in files if is_source(name))
                ),
                "BM25 over the source files": by_code(rig, query),
            }
            wanted = set(issue["files"])
            labels = [
                (hit["match"], not wanted.isdisjoint(files))
                for hit, files in zip(hits, listed, strict=True)
            ]
            yield Answer(wanted, named, seconds, plain_seconds, labels)
        outside.close()


def timed(client: Client, query: str) -> tuple[str, float]:
    began = time.perf_counter()
    reply = client.text("recall_memories", {"query": query})
    return reply, time.perf_counter() - began


def by_code(rig: Rig, query: str) -> list[str]:
    paths = filter(is_source, rig.git("ls-files", "-z").split("\0"))
    files = {path: _terms(path, (rig.root / path).read_bytes()) for path in paths}
    lengths = {path: terms.total() for path, terms in files.items()}
    average = statistics.fmean(lengths.values())
    scores: dict[str, float] = defaultdict(float)
    for term in analysis.terms(query):
        counts = {path: terms[term] for path, terms in files.items() if term in terms}
        rarity = math.log(1 + (len(files) - len(counts) + 0.5) / (len(counts) + 0.5))
        for path, count in counts.items():
            scores[path] += rarity * count / (count + 1.2 * (0.25 + 0.75 * lengths[path] / average))
    return sorted(scores, key=lambda path: -scores[path])


@lru_cache(maxsize=5000)
def _terms(path: str, content: bytes) -> Counter[str]:
    return analysis.terms(f"{path} {content.decode(errors='replace')}")
