"""Matches paths against the patterns of rule files, such as `src/**/*.{ts,tsx}`."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice, product

MAX_ALTERNATIVES = 50
_BRACES = re.compile(r"\{([^{}]*)\}")


def matches(pattern: str, path: str) -> bool:
    """A pattern without a slash matches in any folder, as it does in `.gitignore`."""
    if "/" not in pattern:
        pattern = f"**/{pattern}"
    pattern = pattern.removeprefix("./").removeprefix("/")
    alternatives = islice(_alternatives(pattern), MAX_ALTERNATIVES)
    return any(_parts_match(each.split("/"), path.split("/")) for each in alternatives)


def _alternatives(pattern: str) -> Iterator[str]:
    # Splitting gives plain text and the insides of braces in turn.
    pieces = _BRACES.split(pattern)
    choices = [piece.split(",") if n % 2 else [piece] for n, piece in enumerate(pieces)]
    return map("".join, product(*choices))


def _parts_match(pattern: list[str], path: list[str]) -> bool:
    """A regular expression could take for ever on a hostile pattern, which this cannot."""
    # How many of the path's parts the pattern so far may stand for.
    lengths = {0}
    for part in pattern:
        if part == "**":
            lengths = set(range(min(lengths), len(path) + 1))
        else:
            lengths = {n + 1 for n in lengths if n < len(path) and fnmatchcase(path[n], part)}
        if not lengths:
            return False
    return len(path) in lengths
