"""What the keyword index holds for a memory, in pieces of a bounded size."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from memorygraph.models.records import Memory
from memorygraph.rules import recognising
from memorygraph.text import analysis
from memorygraph.text.digests import digest

# The engine repeats a row for each of its terms, so a row's cost grows as their square.
ROW_TERMS = 100
# The terms that mark rules. No text gives them.
RULE, STOPS_COMMANDS = "!rule", "!stops"
# The term of the memories that list a pattern among their files.
HAS_PATTERN = "!pattern"

Item = TypeVar("Item")


class Postings(NamedTuple):
    """Terms that one entry has equally often in its heading, and in its body."""

    entry: int
    heading: int
    body: int
    length: int
    terms: list[str]


def build(memory: Memory) -> list[Postings]:
    """A memory's rows. There is always one, for its fingerprint."""
    counted = frequencies(memory)
    key, length = entry_key(memory.id), sum(body for _, body in counted.values())
    groups = defaultdict(list)
    for term, counts in counted.items():
        groups[counts].append(term)
    return [
        Postings(key, heading, body, length, terms[at : at + ROW_TERMS])
        for (heading, body), terms in groups.items()
        for at in range(0, len(terms), ROW_TERMS)
    ]


def batched(items: Iterable[Item], size: Callable[[Item], int], most: int) -> Iterator[list[Item]]:
    """Group items so that each group's sizes add up to about `most`."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= most:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def text_size(memory: Memory) -> int:
    """The characters that indexing it has to analyse."""
    return sum(
        map(
            len, [memory.title, memory.content, memory.summary or "", *memory.tags, *_files(memory)]
        )
    )


def entry_key(memory_id: str) -> int:
    """A number for a memory, which is much cheaper to group postings by than its id."""
    return int.from_bytes(hashlib.sha256(memory_id.encode()).digest()[:8]) >> 1


def fingerprint(memory: Memory) -> str:
    """A term that only memories with the same searchable text have. No query can produce it."""
    searchable = [memory.title, memory.content, memory.summary, memory.tags, _files(memory)]
    text = json.dumps([*searchable, *_marks(memory)])
    return "=" + hashlib.sha256(text.encode()).hexdigest()[:11]


def file_term(name: str) -> str:
    """A term that only the memories which list this file have."""
    return f"!{digest(name)}"


def frequencies(memory: Memory) -> dict[str, tuple[int, int]]:
    """Count each term in the heading and in the body."""
    heading = analysis.terms(" ".join([memory.own_title, *memory.tags]))
    body = analysis.terms(" ".join([memory.summary or "", memory.content, *_files(memory)]))
    counted = {term: (0, count) for term, count in body.items()}
    counted |= {term: (count, body[term]) for term, count in heading.items()}
    files = list(map(file_term, _files(memory)))
    if any("*" in name for name in _files(memory)):
        files.append(HAS_PATTERN)
    return counted | dict.fromkeys([fingerprint(memory), *_marks(memory), *files], (0, 0))


def _marks(memory: Memory) -> list[str]:
    if recognising.stops_commands(memory):
        return [RULE, STOPS_COMMANDS]
    return [RULE] if recognising.is_rule(memory) else []


def _files(memory: Memory) -> list[str]:
    return memory.context.files_involved if memory.context else []
