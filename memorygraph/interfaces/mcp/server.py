"""MCP on stdio. It lists the tools itself, and passes each call on to the service."""

import threading
from collections.abc import Callable, Mapping
from typing import Any

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from memorygraph import __version__
from memorygraph.client.client import Client
from memorygraph.errors import MemoryGraphError, ValidationError
from memorygraph.interfaces.mcp import tools
from memorygraph.models.kinds import suggestion

# The name that memorygraphMCP announced, which clients may have stored.
SERVER_NAME = "claude-memory"
WARM_UP_SECONDS = 0.1


# Given the HTTP request if there is one, a tool's name and its arguments, it gives the reply.
Answer = Callable[[Any, str, Mapping[str, Any]], str]


def build(profile: str, answer: Answer) -> Server[Any]:
    """Make the server. The profile narrows only the listing, but for raw Cypher."""
    answered = tools.EXTENDED | tools.PROFILES[profile]

    async def list_tools(_: object, __: object) -> types.ListToolsResult:
        listed = tools.listing(profile)
        return types.ListToolsResult(tools=[types.Tool.model_validate(tool) for tool in listed])

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            if params.name not in answered:
                hint = suggestion(params.name, answered)
                raise ValidationError(f"Unknown tool: {params.name[:100]!r}.{hint}")
            text = await anyio.to_thread.run_sync(
                answer, context.request, params.name, params.arguments or {}, abandon_on_cancel=True
            )
            failed = False
        except MemoryGraphError as error:
            lead = "Failed to delete memory. " if params.name == "delete_memory" else ""
            text, failed = lead + error.message, True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    return Server(
        SERVER_NAME,
        version=__version__,
        instructions=tools.INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def serve(client: Client) -> None:
    """Serve until the input ends."""
    server = build(client.settings.profile, lambda _, name, arguments: client.text(name, arguments))

    async def run() -> None:
        async with stdio_server() as (reader, writer):
            # The daemon starts once the handshake is out of the way.
            warming = threading.Timer(WARM_UP_SECONDS, client.warm_up)
            warming.daemon = True
            warming.start()
            await server.run(reader, writer, server.create_initialization_options())

    anyio.run(run)
