"""Puts the routes together and runs them: for a team, or for one person on loopback."""

import logging
import mimetypes
import os
import secrets
import socket
import sys
import threading
import zlib
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any

import anyio
import uvicorn
from anyio import to_thread
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from memorygraph import __version__
from memorygraph.errors import AccessError, ConfigurationError, MemoryGraphError, NotFoundError
from memorygraph.interfaces.http import credentials, explorer, original_cloud, rest
from memorygraph.interfaces.http.connections import LimitedConnection, OnceAMinute, most_connections
from memorygraph.interfaces.http.gateway import Gateway
from memorygraph.interfaces.http.guard import METADATA, STREAM, Guard, Policy, refusal
from memorygraph.interfaces.http.metrics import Metrics
from memorygraph.interfaces.http.streams import Streams
from memorygraph.models.access import Identity, Key
from memorygraph.settings import Settings

MAX_BODY_BYTES = 32 * 2**20
RATE = 6000
STOP_SECONDS = 20
THREADS = 128
# These lie below the ports that systems hand out by themselves.
USUAL_PORTS = range(20_000, 26_000, 10)


def serve_team(
    settings: Settings, host: str, port: int, announce: Callable[[str], None], **tls: Any
) -> None:
    """Every request needs a key or a token."""
    gateway, tokens = Gateway(settings), credentials.Tokens(settings)
    tenants = {
        key["tenant"] for key in gateway.as_operator("list_keys")["keys"] if not key["revoked_at"]
    }
    if len(tenants) > 1 and not settings.multi_tenant:
        raise ConfigurationError(
            "There are keys of several tenants, who would see each other's memories. "
            "Set MEMORY_MULTI_TENANT_MODE=true."
        )
    gateway.as_operator("start_log")

    def identify(credential: str) -> Identity:
        if credential.startswith(credentials.KEY_PREFIX):
            found = gateway.as_operator("authenticate", digest=credentials.digest(credential))
            return Key(**found["keys"][0])
        if credential and tokens.is_on:
            return tokens.identity(credential)
        raise AccessError("Send an API key, as `Authorization: Bearer` or as `X-API-Key`.")

    def metadata(request: Request) -> Response:
        base = policy.public_url or str(request.base_url)
        return JSONResponse(
            {
                "resource": f"{base.rstrip('/')}/mcp",
                "authorization_servers": [tokens.issuer],
                "bearer_methods_supported": ["header"],
                "scopes_supported": tokens.scopes,
            }
        )

    limit = int(settings.number("MEMORYGRAPH_MAX_BODY_BYTES", MAX_BODY_BYTES))
    policy = Policy(identify, limit, settings.number("MEMORYGRAPH_RATE_LIMIT", RATE))
    policy.public_url = settings.variables.get("MEMORYGRAPH_PUBLIC_URL", "").rstrip("/")
    routes = list(original_cloud.ROUTES)
    if tokens.is_on:
        policy.has_oauth, policy.scopes = True, tokens.scopes
        routes += [Route(METADATA, metadata), Route(f"{METADATA}/mcp", metadata)]
    server = _server(build(gateway, policy, routes, with_mcp=True), **tls)
    listener = _listen(host, port)
    name = f"[{host}]" if ":" in host else host
    scheme = "https" if server.config.is_ssl else "http"
    announce(f"{scheme}://{name}:{listener.getsockname()[1]}")
    server.run([listener])


def serve_locally(
    settings: Settings, port: int, announce: Callable[[str], None], *, attached: bool
) -> None:
    """One token opens it, and it answers only on loopback. If `attached`, it ends with stdin."""
    gateway, token = Gateway(settings), secrets.token_urlsafe(24)
    gateway.as_operator("health")
    policy = Policy(
        credentials.launch_token(token), MAX_BODY_BYTES, hosts=("127.0.0.1", "localhost")
    )
    server = _server(build(gateway, policy, []))
    listener = _listen("127.0.0.1", port) if port or attached else _listen_as_before(settings)

    def end_with_input() -> None:
        sys.stdin.read()
        server.should_exit = True

    if attached:
        threading.Thread(target=end_with_input, daemon=True).start()
    # What follows the # is never sent, so the token stays out of logs.
    announce(f"http://127.0.0.1:{listener.getsockname()[1]}/#token={token}")
    server.run([listener])


def build(
    gateway: Gateway, policy: Policy, more: list[Route], *, with_mcp: bool = False
) -> Starlette:
    metrics = Metrics(has_tenants=gateway.settings.multi_tenant)

    def health(_: Request) -> Response:
        try:
            gateway.as_operator("list_keys")
        except MemoryGraphError:
            return JSONResponse({"status": "unhealthy", "version": __version__}, 503)
        return JSONResponse({"status": "healthy", "version": __version__})

    def report(request: Request) -> Response:
        return Response(
            metrics.report(request.state.principal.identity), media_type=CONTENT_TYPE_LATEST
        )

    # On Windows these come from the registry, where other programs leave wrong ones.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    mimetypes.add_type("image/svg+xml", ".svg")
    routes: list[BaseRoute] = [
        *explorer.ROUTES,
        Route("/health", health),
        Route(f"{rest.PREFIX}/health", health),
        Route("/metrics", report),
        Route(STREAM, Streams(gateway).endpoint),
        *rest.ROUTES,
        *more,
    ]
    sessions = _mcp_sessions(gateway.settings.profile, policy) if with_mcp else None
    if sessions:
        from mcp.server.streamable_http_manager import StreamableHTTPASGIApp

        routes.append(Route("/mcp", StreamableHTTPASGIApp(sessions)))

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        to_thread.current_default_thread_limiter().total_tokens = THREADS
        async with AsyncExitStack() as running:
            if sessions:
                await running.enter_async_context(sessions.run())
            yield

    def explain(_: Request, error: Any) -> Response:
        if isinstance(error, HTTPException):
            return refusal(NotFoundError(error.detail), error.status_code, **error.headers or {})
        return refusal(error)

    app = Starlette(
        routes=routes,
        lifespan=lifespan,
        middleware=[Middleware(Guard, gateway, policy, metrics)],
        exception_handlers={MemoryGraphError: explain, HTTPException: explain},
    )
    app.router.redirect_slashes = False
    return app


def _mcp_sessions(profile: str, policy: Policy) -> Any:
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

    from memorygraph.interfaces.mcp.server import build as build_mcp

    async def answer(request: Request, name: str, arguments: Mapping[str, Any]) -> str:
        # A header would be the same for every call of a client, and so cannot name one write.
        principal = replace(request.state.principal, request_id="")
        send = partial(principal.send, name, arguments, as_text=True)
        return str((await anyio.to_thread.run_sync(send, abandon_on_cancel=True))["result"])

    # Raw Cypher is for the operator alone.
    server = build_mcp("core" if profile == "core" else "extended", answer)
    return StreamableHTTPSessionManager(
        server, json_response=True, stateless=True, max_request_body_size=policy.max_body_bytes
    )


def _server(app: Starlette, **tls: Any) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="warning",
        timeout_graceful_shutdown=STOP_SECONDS,
        ws="none",
        http=LimitedConnection,
        backlog=most_connections() // 2,
        **tls,
    )
    for name in ("asyncio", "uvicorn.error"):
        logging.getLogger(name).addFilter(OnceAMinute())
    try:
        config.load()
    except OSError as error:
        raise ConfigurationError(f"Cannot use the TLS files: {error}. Give both, in PEM.") from None
    return uvicorn.Server(config)


def _listen_as_before(settings: Settings) -> socket.socket:
    """A browser keeps drafts by port, so a home folder has a few ports that it tries first."""
    first = USUAL_PORTS[zlib.crc32(os.fsencode(settings.home)) % len(USUAL_PORTS)]
    for port in range(first, first + USUAL_PORTS.step):
        with suppress(ConfigurationError):
            return _listen("127.0.0.1", port)
    return _listen("127.0.0.1", 0)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=512)
    except OSError as error:
        raise ConfigurationError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Use --port."
        ) from None
    # Connections inherit this. Without it, each answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
