"""The filter that the search queries share."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

from memorygraph.engines.base import Row
from memorygraph.models.requests import Find
from memorygraph.store.database import EVERYTHING, Database


class Filter(NamedTuple):
    """Which memories may be found. None lets everything pass."""

    types: list[str] | None = None
    projects: list[str] | None = None
    tags: list[str] | None = None
    min_importance: float | None = None
    as_of: datetime | None = None
    known_at: datetime | None = None

    @classmethod
    def of(cls, request: Find, project_names: list[str]) -> "Filter":
        return cls(
            types=[*request.memory_types] or None,
            projects=[*project_names, request.project_path] if request.project_path else None,
            tags=request.tags or None,
            min_importance=request.min_importance,
            as_of=request.as_of,
            known_at=request.known_at,
        )

    def best(
        self, db: Database, query: str, order: Callable[[Row], Any], limit: int, **arguments: Any
    ) -> list[Row]:
        """Run a ranking query for its `limit` best rows that pass, however narrow the filter."""
        arguments |= self._asdict()
        is_open = self == Filter() and db.sees is None
        # Most filters pass enough of the leaders, and testing every match costs far more.
        reach = min(limit if is_open else 4 * limit, EVERYTHING)
        rows = db.run(query, reach=reach, **arguments)
        if not is_open and len(rows) < limit < EVERYTHING:
            rows = db.run(query, reach=EVERYTHING, **arguments)
        return sorted(rows, key=order)[:limit]

    def passing(self, db: Database, limit: int = EVERYTHING, **further: Any) -> list[str]:
        """List the ids that pass this and any further filter of `search/filtered`."""
        unset = dict.fromkeys(db.queries["search/filtered"].parameters)
        return db.column("search/filtered", **unset | self._asdict() | further | {"limit": limit})
