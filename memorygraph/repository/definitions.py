"""Asks Git which source files define some names."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection

from memorygraph.repository.git import Git, SlowGitError

# In a huge checkout, the search is cut off.
SECONDS = 0.5
# A language counts if it has this share of the files. Each further one slows the search.
LEAST_SHARE = 0.02

# By the endings of files, what stands before a name that is being defined.
_KEYWORDS = {
    "py pyx rb ex exs groovy scala": "def class",
    "js jsx mjs cjs ts tsx mts cts vue svelte astro": "function class const interface type",
    "php lua jl": "function class",
    "go": r"func type \)",
    "rs zig": "fn struct enum trait",
    "java kt kts cs swift dart": "class interface enum fun func",
    "c cc cpp cxx h hpp m mm": "struct class define",
}
# In C, a function has no keyword. Its definition begins at the start of a line.
_OF_C = r"^([A-Za-z_][A-Za-z0-9_ *:]*[ *:])?({}) ?\("
_WORD = re.compile(r"\w+")


def files_defining(git: Git, paths: Collection[str], names: list[str]) -> dict[str, set[str]]:
    """By name, those of the paths that define it. The names must be plain words."""
    counts = Counter(path.rpartition(".")[2] for path in paths)
    endings = {ending for ending, count in counts.items() if count >= LEAST_SHARE * len(paths)}
    known = [words for key, words in _KEYWORDS.items() if endings.intersection(key.split())]
    if not known or not names:
        return {}
    keywords, any_name = "|".join(sorted(set(" ".join(known).split()))), "|".join(names)
    patterns = [f"-e({keywords}) ({any_name})[A-Za-z0-9_]*"]
    if endings & {"c", "cc", "cpp"}:
        patterns.append(f"-e{_OF_C.format(any_name)}")
    where = [*(f"*.{ending}" for ending in sorted(endings)), ":!*/tests/*", ":!tests/*"]
    options = ("-IoEz", "--no-line-number", "--no-column", *patterns, "--", *where)
    try:
        output = Git(git.root, SECONDS).run("grep", *options, has_patterns=True)
    except SlowGitError as error:
        output = error.output
    found = defaultdict(set)
    for line in output.decode(errors="replace").splitlines():
        path, _, definition = line.partition("\0")
        for name in _WORD.findall(definition)[-1:]:
            if path in paths and name in names:
                found[name].add(path)
    return found
