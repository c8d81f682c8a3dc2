"""The one step that makes a query's text: it settles optional clauses, and fills the slots."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from memorygraph.catalogue.loading import NAME, Query

_INNERMOST_CLAUSE = re.compile(r"\s*\[\[\s((?:(?!\[\[\s).)*?)\s\]\]", re.DOTALL)
_PLACE = re.compile(rf"{NAME.pattern}|\brow\.\w+")


class Statement(NamedTuple):
    """Cypher, and the names of the query's parameters that it still uses."""

    text: str
    parameters: frozenset[str]


def statements(
    query: Query, arguments: Mapping[str, Any], spellings: Mapping[str, str] | None = None
) -> tuple[Statement, ...]:
    """Compile a query for bound arguments.

    An adapter may give `spellings`: its own way to write a parameter (`$ids`), or a field of the
    rows (`row.id`).
    """
    nulls = frozenset(name for name, value in arguments.items() if value is None)
    slots = {f"__{name}__": value or "" for name, value in arguments.items() if name.isupper()}
    return _compiled(query, nulls, tuple({**(spellings or {}), **slots}.items()))


@lru_cache(maxsize=1000)
def _compiled(
    query: Query, nulls: frozenset[str], spellings: tuple[tuple[str, str], ...]
) -> tuple[Statement, ...]:
    def settled(clause: re.Match[str]) -> str:
        used = _parameters(clause[1])
        if not used or used & nulls:
            return ""
        return clause[0].partition("[[")[0] + clause[1].strip()

    places, compiled = dict(spellings), []
    for text in query.statements:
        while _INNERMOST_CLAUSE.search(text):
            text = _INNERMOST_CLAUSE.sub(settled, text)
        spelled = _PLACE.sub(lambda place: places.get(place[0], place[0]), text)
        compiled.append(Statement(spelled, _parameters(text)))
    return tuple(compiled)


def _parameters(text: str) -> frozenset[str]:
    return frozenset(found[1] for found in NAME.finditer(text) if found[1])
