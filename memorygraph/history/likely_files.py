"""Ranks the files of a checkout by how likely the answer to a bug report lies in them.

Commits that match the report vote for their files. The rest is asked of Git each time, since an
index of the code would have to be kept up to date.
"""

import math
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePosixPath

from memorygraph.repository import definitions, staleness
from memorygraph.repository.git import Git
from memorygraph.text import analysis

SHOWN = 5
# This many of the best files are read, to look for the words of the report's first line.
READ = 20
MAX_NAMES = 60

# What each sign adds to a file's score at most, or for each word. The first line counts more.
VOTES = 3.0
NAMED_PATH = 2.6
WORD_OF_FOLDER = 1.6
WORD_OF_FILE, TITLE_WORD_OF_FILE = 0.6, 1.4
DEFINED, DEFINED_FOR_TITLE = 0.5, 1.6
USED_FOR_TITLE = 1.2
# A fault often lies beside the files that a report points to: in the folders of the leaders.
SAME_FOLDER, LEADERS = 0.5, 10

_SOURCE = re.compile(
    r"\.(?:py|pyx|[cm]?[jt]sx?|vue|svelte|astro|go|rs|java|kts?|scala|groovy|clj|rb|php|swift|mm?|c"
    r"|cc|[ch]pp|cxx|h|cs|fs|exs?|erl|hs|ml|lua|dart|zig|nim|jl|r|pl|pm|sh|ps1|sql|s?css|tf|sol)$",
    re.IGNORECASE,
)
_BESIDE_THE_PRODUCT = re.compile(
    r"(?:^|/)(?:_*tests?_*|testdata|testing|specs?|fixtures|docs?|examples?|benchmarks?|vendor"
    r"|third_party|node_modules)/|(?:^|/)(?:test_|conftest)|[._](?:test|spec|min)\.\w+$|Tests?\.\w+$"
)
_WORD = re.compile(r"[A-Za-z_]\w{2,79}", re.ASCII)
_CODE = re.compile(r"`[^`\n]+`|\w+\(|\.\w+|\b\w*(?:_|[a-z][A-Z])\w*", re.ASCII)

Scores = dict[str, float]


def is_source(path: str) -> bool:
    """Whether a file is code of the product itself."""
    return bool(_SOURCE.search(path)) and not _BESIDE_THE_PRODUCT.search(path)


def scores_by_text(git: Git, text: str) -> Scores:
    """Every source file, with its score by all that needs no commits."""
    paths = [path for path in git.words("ls-files") if is_source(path)]
    title = _title_of(text)
    scores: Counter[str] = Counter(dict.fromkeys(paths, 0))
    scores.update(_by_mention(paths, text))
    scores.update(_by_path(paths, text, title))
    scores.update(_by_definitions(git, paths, text, title))
    return dict(scores)


def best_of(git: Git, text: str, by_text: Scores, votes: Mapping[str, float]) -> list[str]:
    """The likeliest files that exist, best first."""
    scores = Counter(by_text)
    scores.update(_by_votes(list(by_text), votes))
    best = [
        path for path, score in scores.most_common(READ) if score and (git.root / path).is_file()
    ]
    scores.update(_by_use(git, best, _title_of(text)))
    scores.update(_by_folder({path: scores[path] for path in best}))
    return sorted(best, key=lambda path: -scores[path])[:SHOWN]


def _title_of(text: str) -> str:
    return text.strip().partition("\n")[0]


def _by_votes(paths: list[str], votes: Mapping[str, float]) -> Scores:
    present = {path: votes[path] for path in paths if votes.get(path, 0) > 0}
    best = max(present.values(), default=1)
    return {path: VOTES * math.cbrt(vote / best) for path, vote in present.items()}


def _by_mention(paths: list[str], text: str) -> Scores:
    """A traceback or a sentence names a file by the end of its path, or as a module."""
    text = text.replace("\\", "/")
    named = []
    for path in paths:
        ending = "/".join(path.split("/")[-2:])
        module = ending.rpartition(".")[0].replace("/", ".")
        if ending in text or ("." in module and module in text):
            named.append(path)
    return {path: NAMED_PATH / math.sqrt(len(named)) for path in named}


def _by_path(paths: list[str], text: str, title: str) -> Scores:
    terms, title_terms = analysis.terms(text).keys(), analysis.terms(title)
    having = defaultdict(list)
    for path in paths:
        folder, _, name = path.rpartition("/")
        for term in (_terms_of(folder) | _terms_of(name.rpartition(".")[0])) & terms:
            having[term].append(path)
    scores: Scores = defaultdict(float)
    for term, found in having.items():
        rarity = math.log((len(paths) + 1) / len(found)) / math.log(len(paths) + 1)
        of_file = TITLE_WORD_OF_FILE if term in title_terms else WORD_OF_FILE
        for path in found:
            is_of_file = term in _terms_of(PurePosixPath(path).stem)
            scores[path] += rarity * (of_file if is_of_file else WORD_OF_FOLDER)
    return scores


@lru_cache(maxsize=20_000)
def _terms_of(name: str) -> frozenset[str]:
    return frozenset(analysis.terms(name.replace("/", " ")))


def _by_definitions(git: Git, paths: list[str], text: str, title: str) -> Scores:
    """The files that define what the text names. A name that is written as code counts double."""
    of_title, as_code = _names(title), _names(" ".join(_CODE.findall(text)))
    names = list(dict.fromkeys([*of_title, *as_code]))[:MAX_NAMES]
    for_title: Scores = defaultdict(float)
    for_rest: Scores = defaultdict(float)
    for name, found in definitions.files_defining(git, set(paths), names).items():
        for path in found:
            scores = for_title if name in of_title else for_rest
            scores[path] += (1 if name in as_code else 0.5) / math.sqrt(len(found))
    return {
        path: DEFINED_FOR_TITLE * for_title[path] + DEFINED * math.sqrt(for_rest[path])
        for path in sorted({*for_title, *for_rest})
    }


def _names(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if word.lower() not in analysis.STOP_WORDS]


def _by_use(git: Git, paths: list[str], title: str) -> Scores:
    """Among a few files, those that have the rarer words of the title."""
    texts = {}
    for path in paths:
        with suppress(OSError):
            texts[path] = staleness.read(git.root / path).lower()
    scores: Scores = defaultdict(float)
    for word in list(dict.fromkeys(_names(title.lower())))[:MAX_NAMES]:
        counts = {path: count for path, text in texts.items() if (count := text.count(word))}
        for path, count in counts.items():
            rarity = math.log((len(texts) + 1) / len(counts)) / math.log(len(texts) + 1)
            scores[path] += USED_FOR_TITLE * rarity * count / (count + 2)
    return scores


def _by_folder(scores: Scores) -> Scores:
    leaders = sorted(scores, key=lambda path: -scores[path])[:LEADERS]
    shares: Scores = defaultdict(float)
    for path in leaders:
        shares[posixpath.dirname(path)] += scores[path] / scores[leaders[0]]
    return {path: SAME_FOLDER * math.sqrt(shares[posixpath.dirname(path)]) for path in scores}
