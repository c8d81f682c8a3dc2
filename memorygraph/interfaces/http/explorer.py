"""The explorer's files, and the routes that only the explorer uses."""

import os
from contextlib import suppress
from itertools import islice
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from memorygraph.errors import AccessError, NotFoundError, ValidationError
from memorygraph.hooks import told
from memorygraph.interfaces import reviewing
from memorygraph.interfaces.http import markup
from memorygraph.interfaces.http.gateway import Json, Principal
from memorygraph.interfaces.http.routes import body_of
from memorygraph.models import fields, requests
from memorygraph.models.kinds import MemoryType
from memorygraph.repository.projects import meant_by

STATIC = Path(__file__).with_name("static")


class LatestConversations(requests.Request):
    project: requests.Path | None = None
    limit: requests.Limit = 5


def page(_: Request) -> Response:
    return FileResponse(STATIC / "index.html")


def viewer(request: Request) -> Response:
    """Who is signed in, and with which project the page begins. The operator has no `user`."""
    principal: Principal = request.state.principal
    about: Json = {"memory_types": sorted(MemoryType), "may_write": True, "has_tenants": False}
    if who := principal.identity:
        about |= who.model_dump(include={"user", "tenant", "role"})
        about["may_write"] = who.may("writer")
        about["has_tenants"] = principal.gateway.settings.multi_tenant
    else:
        own = principal.gateway.client.project_of()
        about |= {"project": own.name or None, "folder": own.folder}
    return JSONResponse(about)


def project(request: Request) -> Response:
    """Find the project that a person means, and give the `path` by which to name it.

    That is a folder if this machine has one, so that a memory can record the code there.
    """
    principal: Principal = request.state.principal
    client, given = principal.gateway.client, request.query_params.get("name", "").strip()
    folders = {p["name"]: p["folders"] for p in principal.call("list_projects", {})["projects"]}
    if not principal.identity and (own := client.project_of()):
        folders[own.name] = [client.caller["folder"]]
    name = meant_by(given, folders) or given
    for folder in [] if principal.identity else filter(os.path.isdir, folders.get(name, [])):
        if (found := client.project_of(folder)).name == name:
            return JSONResponse({"path": folder, "checkout": found.is_checkout and found.folder})
    return JSONResponse({"path": name, "is_new": name not in folders})


def conversations(request: Request) -> Response:
    """What the hooks have told on this machine lately, and the memories that they named."""
    principal: Principal = request.state.principal
    asked = LatestConversations.parse(request.query_params)
    if principal.identity:
        raise AccessError("Hooks run on your own machine. Run `memorygraph ui` there.")
    every = told.latest(principal.gateway.settings.home)
    chosen = (each for each in every if asked.project in (None, each[0].project))
    found = list(islice(chosen, asked.limit))
    memories = {}
    for key in {key for tellings in found for telling in tellings for key in telling.memories}:
        with suppress(NotFoundError, ValidationError):
            wanted = {"memory_id": key, "include_relationships": False}
            memories[key] = principal.call("get_memory", wanted)["memory"]
    shown = [[telling.model_dump(mode="json") for telling in tellings] for tellings in found]
    return JSONResponse({"conversations": shown, "memories": memories})


def changed_code(request: Request) -> Response:
    """What a review needs from the checkout. A team's server has none."""
    principal: Principal = request.state.principal
    return JSONResponse(
        {} if principal.identity else reviewing.changed_code(principal.gateway.client)
    )


async def markdown(request: Request) -> Response:
    text = str((await body_of(request)).get("text"))[: fields.MAX_CONTENT]
    html = await run_in_threadpool(markup.html, fields.UNSTORABLE.sub("", text))
    return JSONResponse({"html": html})


ROUTES: list[BaseRoute] = [
    Route("/", page),
    Mount("/static", StaticFiles(directory=STATIC)),
    Route("/viewer", viewer),
    Route("/project", project),
    Route("/conversations", conversations),
    Route("/changed-code", changed_code),
    Route("/markdown", markdown, methods=["POST"]),
]
