"""MCP on stdio. It lists the tools itself, and passes each call on to the service."""

import threading
from typing import Any

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from memorygraph import __version__
from memorygraph.client.client import Client
from memorygraph.errors import MemoryGraphError, ValidationError
from memorygraph.fronts import tools
from memorygraph.models.kinds import suggestion

# The name that memorygraphMCP announced, which clients may have stored.
SERVER_NAME = "claude-memory"


def build(client: Client) -> Server[Any]:
    """Make the server. The profile narrows only the listing, but for raw Cypher."""
    answered = tools.EXTENDED | tools.PROFILES[client.settings.profile]

    async def list_tools(_: object, __: object) -> types.ListToolsResult:
        listed = tools.listing(client.settings.profile)
        return types.ListToolsResult(tools=[types.Tool.model_validate(tool) for tool in listed])

    async def call_tool(_: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            if params.name not in answered:
                hint = suggestion(params.name, answered)
                raise ValidationError(f"Unknown tool: {params.name[:100]!r}.{hint}")
            text = await anyio.to_thread.run_sync(
                client.text, params.name, params.arguments, abandon_on_cancel=True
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
    server = build(client)

    async def run() -> None:
        async with stdio_server() as (reader, writer):
            threading.Thread(target=client.warm_up, daemon=True).start()
            await server.run(reader, writer, server.create_initialization_options())

    anyio.run(run)
