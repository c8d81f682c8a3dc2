"""The queries over the memories that a person has selected."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from memorygraph.models.tending import Counts, Selection
from memorygraph.store.activity import Listed
from memorygraph.store.reader import Reader
from memorygraph.store.session import EVERYTHING

_SORTS = ("created", "valid_from", "updated", "importance", "title")
_PLAIN = {"source", "state", "solved", "scope", "pinned", "has_files", "since", "until"}


class Selected:
    """The memories that pass a person's filters."""

    def __init__(self, reader: Reader, selection: Selection, ids: Sequence[str] = ()) -> None:
        self._session = reader.session
        self._filter: dict[str, Any] = {
            "ids_among": ids or None,
            "words": selection.words.lower().split() or None,
            "projects": selection.projects or None,
            "memory_types": selection.memory_types or None,
            "tags": selection.tags or None,
            "all_tags": selection.all_tags or None,
            **selection.model_dump(include=_PLAIN),
        }

    @property
    def is_everything(self) -> bool:
        return all(value is None for value in self._filter.values())

    def page(self, sort: str, reverse: bool, offset: int, limit: int) -> Listed:
        """Titles go from A to Z, and everything else from the greatest down, unless reversed."""
        order = {f"by_{name}": True if name == sort else None for name in _SORTS}
        is_rising = (sort == "title") != reverse
        # Words are slow to look for, so one pass both orders and counts their memories.
        has_words = self._filter["words"] is not None
        ids = self._session.column(
            "listing/page",
            **order,
            rising=True if is_rising else None,
            falling=None if is_rising else True,
            limit=None if has_words else min(offset + limit, EVERYTHING),
            **self._filter,
        )
        total = len(ids) if has_words else self._session.value("listing/count", **self._filter)
        return Listed(ids[offset : offset + limit], int(total or 0))

    def ids_after(self, after: str, limit: int) -> list[str]:
        return self._session.column("listing/ids", after=after, limit=limit, **self._filter)

    def counts(self) -> Counts:
        tags: Counter[str] = Counter()
        others: dict[str, Counter[str]] = {
            name: Counter() for name in ("projects", "types", "sources", "states")
        }
        for row in self._session.run("listing/counts", **self._filter):
            if row["tag"]:
                tags[row["tag"]] += int(row["total"])
            else:
                for name, counter in others.items():
                    counter[row[name]] += int(row["total"])
        return Counts(
            total=others["types"].total(),
            tags=dict(sorted(tags.items(), key=lambda item: (-item[1], item[0]))),
            **{name: dict(counter.most_common()) for name, counter in others.items()},
        )
