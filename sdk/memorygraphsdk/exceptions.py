"""Every error that the clients raise."""


class MemoryGraphError(Exception):
    """The base of all. Without a `status_code`, the server was not reached."""

    def __init__(self, message: str, status_code: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.status_code = status_code


class ValidationError(MemoryGraphError):
    """An argument is not acceptable: 400."""


class AuthenticationError(MemoryGraphError):
    """The key is missing, unknown or revoked: 401."""


class NotFoundError(MemoryGraphError):
    """There is no such memory or link: 404."""


class RateLimitError(MemoryGraphError):
    """Too many requests, even after waiting: 429."""


class ServerError(MemoryGraphError):
    """The server has failed: 5xx."""


class ConflictError(ValidationError):
    """The memory was edited after the version that was given."""
