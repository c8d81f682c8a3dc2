"""Finds the memories that are about the files which a caller is working on."""

import math
from collections import defaultdict
from collections.abc import Iterable

from memorygraph.history import likely_files
from memorygraph.models.kinds import REVERT_TAG, SECURITY_TAG
from memorygraph.models.records import Memory
from memorygraph.repository.projects import Project
from memorygraph.store import search
from memorygraph.store.reader import Reader
from memorygraph.store.search import Facts, Filter
from memorygraph.text import globs

# Of each file's memories, only this many of the latest count.
LATEST = 30
MAX_ROWS = 2000
# A commit counts half as much when this many later ones have changed the same file.
HALVED_AFTER = 40
# A commit with more files than this says less about any one of them.
FEW_FILES = 4
# A revert is no warning about a file if it has more files than this, or so many commits after it.
MANY_FILES, STILL_RECENT = 20, 100
# With 1, the files of a commit would share one vote, and with 0 each would get a whole one.
VOTE_SHARING = 0.75


def spellings(files: Iterable[str], project: Project) -> dict[str, str]:
    """Map each way in which a memory may list these files to the path within the project."""
    found = {}
    roots = [
        root.replace("\\", "/")
        for root in dict.fromkeys([*project.whole.names, project.folder])
        if root
    ]
    for given in files:
        inner = given.replace("\\", "/").removeprefix("./")
        for root in reversed(roots):
            inner = inner.removeprefix(f"{root}/")
        for name in (inner, f"./{inner}", *(f"{root}/{inner}" for root in roots)):
            found[name] = found[name.replace("/", "\\")] = inner
        found[given] = inner
    return found


def about(reader: Reader, names: dict[str, str], among: Filter, limit: int) -> list[Memory]:
    """The memories about a file: those that list it, mention it, or have a pattern for it."""
    listing = search.listing_files(reader, list(names), among, limit)
    listed = reader.memories(key for key, _ in listing)
    # A name such as "test" or "build" is more often just a word.
    paths = {path.casefold().lstrip("./") for path in names.values() if "." in path or "/" in path}
    terms = dict.fromkeys(paths, 1.0)
    mentions = search.by_keywords(reader, terms, among, limit) if terms else []
    others = [mention.id for mention in mentions] + _by_pattern(reader, names, among)[:limit]
    return [
        *sorted(listed.values(), key=lambda memory: -memory.importance),
        *reader.memories(key for key in others if key not in listed).values(),
    ]


def _by_pattern(reader: Reader, names: dict[str, str], among: Filter) -> list[str]:
    paths = set(names.values())
    return [
        key
        for key, pattern in search.listing_patterns(reader, among, MAX_ROWS)
        if any(globs.matches(pattern, path) for path in paths)
    ]


def warnings(reader: Reader, names: dict[str, str], among: Filter) -> list[Memory]:
    """What was tried in some files and reverted, and their security fixes, the weightiest first."""
    commits = among._replace(is_captured=True)
    marked = commits._replace(tags=[REVERT_TAG, SECURITY_TAG])
    ids = [key for key, _ in search.listing_files(reader, list(names), marked, LATEST)]
    if not ids:
        return []
    recent = {key for key, _ in search.listing_files(reader, list(names), commits, STILL_RECENT)}
    # What was done on two branches is told once.
    by_title: dict[str, Memory] = {}
    for memory in weightiest(reader.memories(key for key in ids if key in recent).values()):
        is_focused = memory.context and len(memory.context.files_involved) <= MANY_FILES
        if is_focused or SECURITY_TAG in memory.tags:
            by_title.setdefault(memory.title, memory)
    return list(by_title.values())


def weightiest(commits: Iterable[Memory]) -> list[Memory]:
    """Order a file's commits by what they tell someone who is about to change it."""
    newest_first = sorted(commits, key=lambda memory: memory.valid_from, reverse=True)
    weights = {}
    for later, memory in enumerate(newest_first):
        files = len(memory.context.files_involved) if memory.context else 0
        focus = math.sqrt(FEW_FILES / max(FEW_FILES, files))
        weights[memory.id] = memory.importance * focus * 0.5 ** (later / HALVED_AFTER)
    return sorted(newest_first, key=lambda memory: -weights[memory.id])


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


def votes(reader: Reader, leaders: list[tuple[Facts, float]]) -> dict[str, float]:
    """Let memories vote for their files by their scores. Without commits there is no vote."""
    if not any(facts.is_captured for facts, _ in leaders):
        return {}
    listed = search.files_of(reader, [facts.id for facts, _ in leaders])
    found: dict[str, float] = defaultdict(float)
    for facts, score in leaders:
        names = [name for name in listed.get(facts.id, []) if likely_files.is_source(name)]
        for name in names:
            found[name] += max(0, score) ** 2 / len(names) ** VOTE_SHARING
    return found
