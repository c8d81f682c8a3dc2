"""A table of routes, each a view of one operation, and the OpenAPI document that describes it."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from memorygraph import __version__
from memorygraph.errors import ValidationError
from memorygraph.fronts.web.gateway import Json, Visitor
from memorygraph.service.operations import OPERATIONS

_ERRORS = {
    400: "Invalid",
    401: "No valid credential",
    403: "Not allowed",
    404: "Not found",
    413: "Too large",
    429: "Too many requests",
}


class View(NamedTuple):
    """`shape` is given the sender, the arguments and the result. `fixed` arguments always hold."""

    method: str
    path: str
    operation: str
    summary: str
    response: type[BaseModel] | None
    shape: Callable[[Visitor, Json, Any], object] = lambda _, __, result: result
    status: int = 200
    fixed: Json = {}

    def route(self, prefix: str = "") -> Route:
        async def endpoint(request: Request) -> Response:
            arguments = await self._arguments(request) | request.path_params | self.fixed
            return await run_in_threadpool(self._answer, request.state.visitor, arguments)

        # An id may have any character, a slash included.
        path = prefix + self.path.replace("}", ":path}")
        return Route(path, endpoint, methods=[self.method])

    async def _arguments(self, request: Request) -> Json:
        if self.method in ("POST", "PUT", "PATCH"):
            return await body_of(request)
        known, given = OPERATIONS[self.operation].request.model_fields, request.query_params
        lists = {name for name, field in known.items() if "list[" in str(field.annotation)}
        # One value is left as text, which may be a list with commas.
        return {
            name: given.getlist(name)
            if name in lists and len(given.getlist(name)) > 1
            else given[name]
            for name in given
        }

    def _answer(self, visitor: Visitor, arguments: Json) -> Response:
        shaped = self.shape(visitor, arguments, visitor.call(self.operation, arguments))
        if self.status == 204:
            return Response(status_code=204)
        text = (
            self.response.model_validate(shaped).model_dump_json()
            if self.response
            else json.dumps(shaped)
        )
        return Response(text, self.status, media_type="application/json")


async def body_of(request: Request) -> Json:
    try:
        body = json.loads(await request.body() or "{}")
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise ValidationError("Validation error: the body is not a JSON object.")
    return body


def openapi(views: Iterable[View], prefix: str, further: Json) -> Json:
    """Describe the views. `further` are paths that are described by hand."""
    views = list(views)
    models = {OPERATIONS[view.operation].request for view in views}
    answers = {view.response for view in views if view.response}
    references, schemas = models_json_schema(
        [
            *((m, "validation") for m in sorted(models, key=str)),
            *((m, "serialization") for m in sorted(answers, key=str)),
        ],
        ref_template="#/components/schemas/{model}",
    )
    definitions = schemas["$defs"]
    definitions["Error"] = {
        "type": "object",
        "required": ["detail"],
        "properties": {"detail": {"type": "string"}},
    }
    paths: Json = {}
    for view in views:
        name = references[OPERATIONS[view.operation].request, "validation"]["$ref"].rpartition("/")[
            2
        ]
        in_path = re.findall(r"{(\w+)}", view.path)
        required = [key for key in definitions[name].get("required", []) if key not in in_path]
        rest = {
            k: v
            for k, v in definitions[name]["properties"].items()
            if k not in {*in_path, *view.fixed}
        }
        described: Json = {
            "summary": view.summary,
            "operationId": f"{view.method.lower()} {view.path}",
        }
        described["parameters"] = [
            _parameter(key, "path", {"type": "string"}, True) for key in in_path
        ]
        if view.method in ("GET", "DELETE"):
            described["parameters"] += [
                _parameter(k, "query", v, k in required) for k, v in rest.items()
            ]
        else:
            described["requestBody"] = _content(
                {"type": "object", "properties": rest, "required": required}
            )
        success = _content(references[view.response, "serialization"]) if view.response else {}
        described["responses"] = {str(view.status): {"description": view.summary} | success}
        paths.setdefault(prefix + view.path, {})[view.method.lower()] = described
    paths |= {prefix + path: described for path, described in further.items()}
    error = _content({"$ref": "#/components/schemas/Error"})
    for described in (method for path in paths.values() for method in path.values()):
        refusals = {str(code): {"description": why} | error for code, why in _ERRORS.items()}
        described["responses"] = described["responses"] | refusals
    schemes = {"bearer": {"type": "http", "scheme": "bearer"}}
    schemes["key"] = {"type": "apiKey", "in": "header", "name": "X-API-Key"}
    return {
        "openapi": "3.1.0",
        "info": {"title": "MemoryGraph", "version": __version__},
        "security": [{name: []} for name in schemes],
        "paths": paths,
        "components": {"schemas": definitions, "securitySchemes": schemes},
    }


def _parameter(name: str, place: str, schema: Json, is_required: bool) -> Json:
    return {"name": name, "in": place, "required": is_required, "schema": schema}


def _content(schema: object) -> Json:
    return {"content": {"application/json": {"schema": schema}}}
