"""The filter that the search queries share."""

from datetime import datetime
from typing import Any, NamedTuple

from memorygraph.models.requests import Find, SearchQuery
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
        exact = request if isinstance(request, SearchQuery) else SearchQuery()
        return cls(
            types=[*request.memory_types] or None,
            projects=[*project_names, request.project_path] if request.project_path else None,
            tags=exact.tags or None,
            min_importance=exact.min_importance,
            as_of=request.as_of,
            known_at=request.known_at,
        )

    def best(self, db: Database, query: str, limit: int, **arguments: Any) -> list[dict[str, Any]]:
        """Run a ranking query for its `limit` best rows that pass, however narrow the filter."""
        arguments |= self._asdict()
        if self == Filter():
            return db.run(query, reach=limit, limit=limit, **arguments)
        # Most filters pass enough of the leaders, and testing every match costs far more.
        rows = db.run(query, reach=min(limit * 4, EVERYTHING), limit=limit, **arguments)
        if len(rows) < limit < EVERYTHING:
            rows = db.run(query, reach=EVERYTHING, limit=limit, **arguments)
        return rows

    def passing(self, db: Database, limit: int = EVERYTHING, **further: Any) -> list[str]:
        """List the ids that pass this and any further filter of `search/filtered`."""
        unset = dict.fromkeys(db.queries["search/filtered"].parameters)
        return db.column("search/filtered", **unset | self._asdict() | further | {"limit": limit})
