"""The filter that a request asks for."""

from memorygraph.models.requests import Find, SearchQuery
from memorygraph.store.search import Filter


def of(request: Find, project_names: list[str]) -> Filter:
    """`project_names` are the other names of the project that the request gives."""
    among = Filter(
        memory_types=request.memory_types or None,
        projects=[*project_names, request.project_path] if request.project_path else None,
        tags=request.tags or None,
        min_importance=request.min_importance,
    )
    if not isinstance(request, SearchQuery):
        return among
    return among._replace(
        languages=[name.lower() for name in request.languages] or None,
        frameworks=[name.lower() for name in request.frameworks] or None,
        min_confidence=request.min_confidence,
        min_effectiveness=request.min_effectiveness,
        created_after=request.created_after,
        created_before=request.created_before,
    )
