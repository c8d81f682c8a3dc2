"""Evaluation sets, and the scores of a ranking on them."""

import json
import random
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path
from typing import Any

Json = dict[str, Any]


@dataclass
class Corpus:
    """One store's documents and queries. Corpora of one `family` are scored together."""

    family: str
    name: str
    documents: list[Json]
    queries: list[Json]

    @property
    def is_conversation(self) -> bool:
        return "session" in self.documents[0]

    @property
    def is_history(self) -> bool:
        return "files" in self.documents[0]

    def links(self) -> Iterator[tuple[Json, str, str]]:
        """Each link's document, its type and its target: the turn before, or a cited commit."""
        for before, document in pairwise(self.documents):
            if self.is_conversation and before["session"] == document["session"]:
                yield document, "FOLLOWS", before["id"]
            for cited in document.get("cites", []):
                yield document, "BUILDS_ON", cited


def load(folder: Path) -> list[Corpus]:
    """Find every folder that holds corpus.jsonl and queries.jsonl."""
    found = []
    for file in sorted(folder.rglob("corpus.jsonl")):
        parts = file.parent.relative_to(folder).parts or (folder.name,)
        queries = _lines(file.with_name("queries.jsonl"))
        found.append(Corpus(parts[0], "-".join(parts), _lines(file), queries))
    if not found:
        raise SystemExit(
            f"No corpus.jsonl under {folder}. docs/internals/benchmarks.md gives the format."
        )
    return found


def as_memory(document: Json) -> Json:
    """The arguments of store_memory: a turn of a conversation, a commit, or else a problem."""
    if "session" in document:
        text, time = document["text"], document["time"] + "Z"
        return {"type": "conversation", "title": text[:60], "content": text, "valid_from": time}
    title = document["title"]
    memory = {"type": "problem", "title": title, "content": document["text"].strip() or title}
    if "files" in document:
        context = {"files_involved": document["files"]}
        memory |= {"type": "general", "valid_from": document["time"], "context": context}
    return memory


def as_recall(query: Json) -> Json:
    """The arguments of recall_memories. A commit asks with its files, just before it was made."""
    arguments = {"query": query["text"], "limit": 10}
    if "files" in query:
        before = datetime.fromisoformat(query["time"]) - timedelta(seconds=1)
        arguments |= {"files": query["files"], "as_of": before.isoformat()}
    return arguments


def synthetic(documents: Sequence[Json], count: int) -> Iterator[Json]:
    """Make any number of reports from real ones, with a vocabulary that keeps growing.

    Each has one report's title, another's text, and two identifiers of its own.
    """
    chance = random.Random(count)
    for number in range(count):
        title, text = (as_memory(chance.choice(documents)) for _ in range(2))
        own = f"\nSeen in build {chance.getrandbits(32):x}, ticket {number}."
        yield title | {"id": f"m{number}", "content": text["content"] + own}


def scores(ranked: Sequence[str], relevant: Sequence[str]) -> dict[str, float]:
    wanted = set(relevant)
    first = next((rank for rank, key in enumerate(ranked[:10], 1) if key in wanted), None)
    return {
        "recall@5": len(wanted.intersection(ranked[:5])) / len(wanted),
        "recall@10": len(wanted.intersection(ranked[:10])) / len(wanted),
        "MRR@10": 1 / first if first else 0,
    }


def mean_and_margin(values: Sequence[float]) -> tuple[float, float]:
    """The mean, and half the width of its 95% interval."""
    return statistics.fmean(values), 1.96 * statistics.pstdev(values) / len(values) ** 0.5


def _lines(file: Path) -> list[Json]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").split("\n") if line]
