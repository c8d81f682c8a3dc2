"""The MCP server as the SDK runs it, in the daemon and over HTTP."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from mcp import MCPError, types
from mcp.server import Server

from memorygraph import __version__
from memorygraph.errors import MemoryGraphError
from memorygraph.interfaces.mcp import tools
from memorygraph.interfaces.mcp.listing import listing
from memorygraph.interfaces.mcp.prompts import INSTRUCTIONS, PROMPTS
from memorygraph.models.kinds import suggestion

# The name that memorygraphMCP announced, which clients may have stored.
SERVER_NAME = "claude-memory"

# Given the HTTP request if there is one, a tool's name and its arguments, it gives the reply.
Answer = Callable[[Any, str, Mapping[str, Any]], Awaitable[str]]


def build(profile: str, answer: Answer) -> Server[Any]:
    """Make the server. The profile narrows only the listing, but for raw Cypher."""
    answered = tools.EXTENDED | tools.PROFILES[profile]

    async def list_tools(_: object, __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(map(types.Tool.model_validate, listing(profile))))

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in answered:
            hint = suggestion(params.name, answered)
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool: {params.name[:100]!r}.{hint}")
        try:
            text = await answer(context.request, params.name, params.arguments or {})
            failed = False
        except MemoryGraphError as error:
            text, failed = answered[params.name].failure + error.message, True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    async def get_prompt(
        context: Any, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        if params.name not in PROMPTS:
            hint = suggestion(params.name, PROMPTS)
            raise MCPError(types.INVALID_PARAMS, f"Unknown prompt: {params.name[:100]!r}.{hint}")
        description, text = PROMPTS[params.name]
        if params.name == "review":
            try:
                text += await answer(context.request, "review", {"here": True})
            except MemoryGraphError as error:
                raise MCPError(types.INTERNAL_ERROR, error.message) from None
        message = types.PromptMessage(role="user", content=types.TextContent(text=text))
        return types.GetPromptResult(description=description, messages=[message])

    return Server(
        SERVER_NAME,
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=_list_prompts,
        on_get_prompt=get_prompt,
    )


async def _list_prompts(_: object, __: object) -> types.ListPromptsResult:
    listed = [types.Prompt(name=name, description=p.description) for name, p in PROMPTS.items()]
    return types.ListPromptsResult(prompts=listed)
