"""Reaches a server: one that is named, or one that is started on this machine's store."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import threading
import time
import uuid
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from importlib.util import find_spec
from typing import Any
from urllib.parse import quote

import httpx

from memorygraphsdk import exceptions
from memorygraphsdk.exceptions import AuthenticationError, MemoryGraphError, ServerError

_TIMES = ("as_of", "known_at", "valid_from", "valid_until", "since", "until")
_ERRORS = {
    400: exceptions.ValidationError,
    401: AuthenticationError,
    404: exceptions.NotFoundError,
    409: exceptions.ConflictError,
    429: exceptions.RateLimitError,
}


class Transport:
    """Safe to share between threads."""

    def __init__(self, key: str | None, url: str | None, timeout: float, retries: int) -> None:
        self._key = key or os.environ.get("MEMORYGRAPH_API_KEY", "")
        self._url = (url or os.environ.get("MEMORYGRAPH_API_URL", "")).rstrip("/")
        if self._key and not self._url:
            raise MemoryGraphError("Give api_url too: the address of a `memorygraph serve`.")
        self._command = None if self._url else _local_command()
        if not self._key and not self._command:
            raise AuthenticationError(
                "Give api_url and api_key, or install memorygraph to use this machine's store."
            )
        self._local: subprocess.Popen[str] | None = None
        self._starting = threading.Lock()
        self._retries = retries
        self._http = httpx.Client(timeout=timeout, trust_env=not self._command)

    def request(self, method: str, path: str, **arguments: Any) -> Any:
        """Every attempt carries the same idempotency key, so the server writes once."""
        given = {k: _plain(k, value) for k, value in arguments.items() if value is not None}
        how: dict[str, Any] = {"params": given}
        if method in ("POST", "PATCH"):
            how = {"content": json.dumps(given)}
        headers = {"Idempotency-Key": uuid.uuid4().hex, "Content-Type": "application/json"}
        pause = 0.0
        for attempt in range(self._retries + 1):
            time.sleep(pause)
            pause = 0.25 * 2**attempt
            url = f"{self._address()}/api/v1{path}"
            try:
                headers["Authorization"] = f"Bearer {self._key}"
                response = self._http.request(method, url, headers=headers, **how)
            except httpx.HTTPError as error:
                failure = MemoryGraphError(f"Cannot reach {self._url}: {error!r}")
                continue
            if response.is_success:
                return response.json() if response.content else None
            failure = _failure(response)
            if response.status_code < 500 and response.status_code != 429:
                break
            with suppress(ValueError):
                pause = min(60, float(response.headers.get("Retry-After", "")))
        raise failure

    def close(self) -> None:
        self._http.close()
        if self._local:
            self._local.communicate()
            self._local = None

    def _address(self) -> str:
        """The local server ends when we close its input, as we do however we end."""
        with self._starting:
            if self._command and (not self._local or self._local.poll() is not None):
                command = [*self._command, "ui", "--no-browser", "--attached"]
                self._local = subprocess.Popen(
                    command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
                )
                assert self._local.stdout
                self._url, _, self._key = (
                    self._local.stdout.readline().strip().partition("/#token=")
                )
                if not self._key:
                    raise MemoryGraphError(
                        "The local store does not open. Run `memorygraph doctor`."
                    )
        return self._url.removesuffix("/api/v1")


def memory_path(memory_id: str) -> str:
    return f"/memories/{quote(memory_id, safe='').replace('.', '%2E')}"


def _local_command() -> list[str] | None:
    found = shutil.which("memorygraph", path=sysconfig.get_path("scripts")) or shutil.which(
        "memorygraph"
    )
    if found:
        return [found]
    return [sys.executable, "-m", "memorygraph"] if find_spec("memorygraph") else None


def _plain(name: str, value: Any) -> Any:
    """A time without an offset is this machine's local time, which a server cannot know."""
    if name in _TIMES and isinstance(value, str | date):
        with suppress(ValueError, OverflowError):
            return datetime.fromisoformat(str(value)).astimezone().isoformat()
    if name == "changes" and isinstance(value, Mapping):
        return {key: _plain(key, each) for key, each in value.items()}
    if isinstance(value, str | Mapping) or not hasattr(value, "__iter__"):
        return value
    return list(value)


def _failure(response: httpx.Response) -> MemoryGraphError:
    status, message = response.status_code, response.text[:300]
    with suppress(ValueError, LookupError, TypeError):
        message = response.json()["detail"]
    return _ERRORS.get(status, ServerError if status >= 500 else MemoryGraphError)(message, status)
