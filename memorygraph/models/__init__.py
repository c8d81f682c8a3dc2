"""The public models and errors."""

from memorygraph.errors import (
    AccessError,
    BackendError,
    ConfigurationError,
    DamagedStoreError,
    DatabaseConnectionError,
    MemoryGraphError,
    MemoryNotFoundError,
    NotFoundError,
    QueryError,
    RelationshipError,
    SchemaError,
    ValidationError,
)
from memorygraph.models.kinds import MemoryType, RelationshipType
from memorygraph.models.records import (
    Memory,
    MemoryContext,
    Relationship,
    RelationshipProperties,
    Version,
)
from memorygraph.models.requests import SearchQuery
from memorygraph.models.results import PaginatedResult

# The name that memorygraphMCP gave its base error.
MemoryError = MemoryGraphError

__all__ = [
    "AccessError",
    "BackendError",
    "ConfigurationError",
    "DamagedStoreError",
    "DatabaseConnectionError",
    "Memory",
    "MemoryContext",
    "MemoryError",
    "MemoryGraphError",
    "MemoryNotFoundError",
    "MemoryType",
    "NotFoundError",
    "PaginatedResult",
    "QueryError",
    "Relationship",
    "RelationshipError",
    "RelationshipProperties",
    "RelationshipType",
    "SchemaError",
    "SearchQuery",
    "ValidationError",
    "Version",
]
