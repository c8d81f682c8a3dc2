"""Records the SDK's answers to the handshake and the lists, for the stdio process to repeat."""

import json

from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from memorygraph.interfaces.mcp import quick, server, tools
from memorygraph.interfaces.mcp.session import exchange

# Some clients ask for resources although the server declares none.
METHODS = ("ping", "tools/list", "prompts/list", "resources/list", "resources/templates/list")


def request(method: str, params: dict) -> dict:
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def handshake(version: str) -> dict:
    client = {"capabilities": {}, "clientInfo": {"name": "recorder", "version": "1"}}
    return request("initialize", {"protocolVersion": version, **client})


def envelope(version: str) -> dict:
    return {"_meta": {quick.VERSION: version, quick.CAPABILITIES: {}}}


def recorded() -> str:
    """The text of answers.json. An answer that several versions share is kept once."""
    answers: list[dict] = []

    def record(profile: str, message: dict, first: dict | None = None) -> int:
        answer = json.loads(exchange(server.build(profile, lambda *_: ""), message, first))
        del answer["jsonrpc"], answer["id"]
        if answer not in answers:
            answers.append(answer)
        return answers.index(answer)

    legacy, modern = {}, {}
    for profile in tools.PROFILES:
        legacy[profile] = {
            version: {"initialize": record(profile, handshake(version))}
            | {name: record(profile, request(name, {}), handshake(version)) for name in METHODS}
            for version in HANDSHAKE_PROTOCOL_VERSIONS
        }
        modern[profile] = {
            version: {
                name: record(profile, request(name, envelope(version)))
                for name in ("server/discover", *METHODS)
            }
            for version in MODERN_PROTOCOL_VERSIONS
        }
    lines = ",\n".join(map(json.dumps, answers))
    index = f'"legacy": {json.dumps(legacy)},\n"modern": {json.dumps(modern)}'
    return f'{{{index},\n"answers": [\n{lines}\n]}}\n'
