"""One connection, with who is asking on it and about which time."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from memorygraph.catalogue import Query
from memorygraph.deadline import Deadline
from memorygraph.engines.base import Connection, Row, T
from memorygraph.models.kinds import RelationshipType

# A LIMIT that cuts nothing in a store of a supported size.
EVERYTHING = 5_000_000


@dataclass(frozen=True)
class When:
    """The time that a read asks about. With neither part, it is the present."""

    as_of: datetime | None = None
    known_at: datetime | None = None


PRESENT = When()


class Counted(NamedTuple):
    """A number of memories, with the revision and the size of the index when it was taken."""

    memories: int
    revision: int
    index_size: int
    # How many terms those memories have together, if that was counted.
    length: int = 0


@dataclass
class Shared:
    """What all sessions on one database have in common."""

    queries: Mapping[str, Query]
    # Lends a connection that no other session is using.
    borrow: Callable[[], AbstractContextManager[Connection]]
    # At least the link types that are in use, or None where the engine does not care.
    link_types: frozenset[str] | None = None
    # What `counts` keeps: the size of the keyword index, and by audiences and term its postings.
    index_size: Counted | None = None
    counts: dict[tuple[tuple[str, ...] | None, str], Counted] = field(default_factory=dict)


@dataclass(frozen=True)
class Session:
    """Runs queries by name. Only the modules of `store` do that.

    `sees` lists the caller's audiences; None sees everything. `revision` counts the writes that
    came before the state that it reads.
    """

    shared: Shared
    connection: Connection
    deadline: Deadline
    now: datetime
    revision: int = 0
    sees: tuple[str, ...] | None = None
    when: When = PRESENT

    def run(self, name: str, /, **arguments: Any) -> list[Row]:
        """Run a query. Who asks, when, and the link tables to read are filled in here."""
        query = self.shared.queries[name]
        own = {
            "sees": self.sees,
            "now": self.now,
            "as_of": self.when.as_of,
            "known_at": self.when.known_at,
        }
        arguments |= {key: value for key, value in own.items() if key in query.parameters}
        if "linked_early" in query.parameters:
            arguments["linked_early"] = self._linked_early
        if "letters" in query.parameters:
            arguments["letters"] = _letters_beyond_ascii(arguments["texts"])
        if "longest" in query.parameters:
            arguments["longest"] = _pattern_of_longest(arguments["words"])
        if "TYPES" in query.parameters:
            arguments["TYPES"] = self._link_tables(arguments.get("types"))
        return self.connection.run(query, query.bind(arguments), self.deadline)

    def column(self, name: str, /, **arguments: Any) -> list[Any]:
        """Run a query, and give its first column."""
        return [next(iter(row.values())) for row in self.run(name, **arguments)]

    def value(self, name: str, /, **arguments: Any) -> Any:
        """Run a query, and give its first value, or None."""
        return next(iter(self.column(name, **arguments)), None)

    def beside(self, work: Callable[["Session"], T]) -> T:
        """Read on a second connection. This session must stay open until that has returned."""
        with self.shared.borrow() as second:
            return work(replace(self, connection=second))

    def at(self, when: When) -> "Session":
        return self if when == self.when else replace(self, when=when)

    def seeing(self, audiences: Sequence[str] | None) -> "Session":
        return replace(self, sees=None if audiences is None else tuple(audiences))

    @cached_property
    def _linked_early(self) -> list[str] | None:
        return (self.column("links/early_ends") or None) if self.when.as_of else None

    def _link_tables(self, wanted: Collection[str] | None) -> list[str] | None:
        """Where each type has a table, every table costs time, even if it is empty."""
        if (in_use := self.shared.link_types) is None:
            return None
        return sorted(in_use.intersection(wanted or in_use)) or [RelationshipType.SOLVES]


def _letters_beyond_ascii(texts: Sequence[str]) -> list[dict[str, str]]:
    letters = sorted({letter for letter in "".join(texts).lower() if not letter.isascii()})
    return [
        {"upper": x.upper(), "lower": x} for x in letters if x.upper().lower() == x != x.upper()
    ]


def _pattern_of_longest(words: Sequence[str] | None) -> str | None:
    """Only its longest run of letters and digits is taken, which needs no escaping."""
    if not words:
        return None
    runs: list[str] = re.findall(r"\w+", " ".join(words))
    return "(?i)" + max(runs, key=len, default="")
