"""The SDK's answers to the handshake and the lists, which `make docs` has recorded.

Importing the SDK takes a second, and some clients begin without a server that is so late.
"""

import json
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ANSWERS = Path(__file__).with_name("answers.json")
# From 2026-07-28 there is no handshake, and each request has these in its `_meta`.
VERSION = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"


def part(message: object, *names: str) -> Json:
    """The object at a place in a message, or an empty one."""
    for name in names:
        message = message.get(name) if isinstance(message, dict) else None
    return message if isinstance(message, dict) else {}


def is_modern(request: Json) -> bool:
    return request["method"] != "initialize" and VERSION in part(request, "params", "_meta")


class QuickAnswers:
    """A request that is at all unusual gets none, and is left to the SDK."""

    def __init__(self, profile: str) -> None:
        recorded = json.loads(ANSWERS.read_bytes())
        self._answers: list[Json] = recorded["answers"]
        # By version and method, the position of the answer.
        self._modern: dict[str, dict[str, int]] = recorded["modern"][profile]
        self._legacy: dict[str, dict[str, int]] = recorded["legacy"][profile]

    def find(self, request: Json, handshake: Json | None) -> Json | None:
        """Give the answer's `result` or `error`. `handshake` is the earlier `initialize`."""
        method, params = request["method"], request.get("params", {})
        if not isinstance(params, dict) or not isinstance(params.get("cursor", ""), str):
            return None
        methods: dict[str, int] = {}
        if is_modern(request):
            if isinstance(params["_meta"].get(CAPABILITIES), dict):
                methods = self._modern.get(str(params["_meta"][VERSION]), {})
        elif method == "initialize":
            if _is_whole(params):
                methods = self._agreed(params)
        elif handshake:
            methods = self._agreed(handshake["params"])
        return self._answers[methods[method]] if method in methods else None

    def _agreed(self, params: Json) -> dict[str, int]:
        """A client that asks for an unknown version is offered the latest."""
        return self._legacy.get(params["protocolVersion"]) or self._legacy[max(self._legacy)]


def _is_whole(params: Json) -> bool:
    client = part(params, "clientInfo")
    texts = (params.get("protocolVersion"), client.get("name"), client.get("version"))
    has_capabilities = isinstance(params.get("capabilities"), dict)
    return has_capabilities and all(isinstance(text, str) for text in texts)
