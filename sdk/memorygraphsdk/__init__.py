"""A light client of MemoryGraph."""

from memorygraphsdk.async_client import AsyncMemoryGraphClient
from memorygraphsdk.client import MemoryGraphClient
from memorygraphsdk.exceptions import (
    AuthenticationError,
    ConflictError,
    MemoryGraphError,
    NotFoundError,
    RateLimitError,
    ServerError,
    ValidationError,
)
from memorygraphsdk.models import (
    History,
    Memory,
    MemoryCreate,
    MemoryType,
    MemoryUpdate,
    RelatedMemory,
    Relationship,
    RelationshipCreate,
    RelationshipType,
    SearchResult,
)

__all__ = [
    "AsyncMemoryGraphClient",
    "AuthenticationError",
    "ConflictError",
    "History",
    "Memory",
    "MemoryCreate",
    "MemoryGraphClient",
    "MemoryGraphError",
    "MemoryType",
    "MemoryUpdate",
    "NotFoundError",
    "RateLimitError",
    "RelatedMemory",
    "Relationship",
    "RelationshipCreate",
    "RelationshipType",
    "SearchResult",
    "ServerError",
    "ValidationError",
]
